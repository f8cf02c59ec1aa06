; Only the value that another block reads is copied to a register.
; RUN: minigcn -print-after=dag-build -filetype=null %s 2>&1 | FileCheck %s
; CHECK:     [[SHARED:t[0-9]+]]: i32 = udiv
; CHECK-NOT: CopyToReg
; CHECK:     CopyToReg {{.*}}[[SHARED]]
; CHECK-NOT: CopyToReg
; CHECK:     then:
; CHECK:     CopyFromReg
define amdgpu_cs void @f(i32 inreg %x) {
entry:
  %local = mul i32 %x, %x
  %shared = udiv i32 %local, %x
  %c = icmp eq i32 %local, 7
  br i1 %c, label %then, label %done
then:
  store i32 %shared, ptr addrspace(3) null
  br label %done
done:
  ret void
}
