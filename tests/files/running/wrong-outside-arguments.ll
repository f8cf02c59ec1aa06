; The arguments of an outside call are compared.
; RUN: llc -mcpu=gfx1100 %s -o right.s && sed 's/v1, 42/v1, 43/' right.s > wrong.s && not cmp -s right.s wrong.s
; RUN: for name in right wrong; do llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx1100 -filetype=obj $name.s -o $name.o; done
; RUN: minigcn-run --compare --code right.o %s
; RUN: minigcn-run --compare --code wrong.o %s && status=0 || status=$?; test $status = 1
target triple = "amdgcn-amd-amdhsa"

declare hidden void @report(i32, i32)

define i32 @f(i32 inreg %x) {
entry:
  %small = icmp ult i32 %x, 100
  br i1 %small, label %tell, label %done
tell:
  call void @report(i32 %x, i32 42)
  br label %done
done:
  ret i32 %x
}
