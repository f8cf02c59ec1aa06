; A slot that is written on two paths becomes a phi. One with a volatile access stays in memory.
; RUN: minigcn -run-pass=promote-allocas %s | FileCheck %s
; CHECK:      store volatile i32 0, ptr addrspace(5) %kept
; CHECK-NEXT: br i1 %c
; CHECK:      [[PHI:%.+]] = phi i32 [ 1, %entry ], [ %x, %then ]
; CHECK-NEXT: ret i32 [[PHI]]
define i32 @f(i1 %c, i32 %x) {
entry:
  %slot = alloca i32, addrspace(5)
  %kept = alloca i32, addrspace(5)
  store volatile i32 0, ptr addrspace(5) %kept
  store i32 1, ptr addrspace(5) %slot
  br i1 %c, label %then, label %done
then:
  store i32 %x, ptr addrspace(5) %slot
  br label %done
done:
  %y = load i32, ptr addrspace(5) %slot
  ret i32 %y
}
