; An object that lacks an exported function is wrong.
; RUN: llc -mcpu=gfx1100 %s -o right.s && sed 's/second/other/g' right.s > wrong.s && not cmp -s right.s wrong.s
; RUN: for name in right wrong; do llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx1100 -filetype=obj $name.s -o $name.o; done
; RUN: minigcn-run --compare --code right.o %s
; RUN: minigcn-run --compare --code wrong.o %s && status=0 || status=$?; test $status = 1
target triple = "amdgcn-amd-amdhsa"

define i32 @first(i32 %x, i32 %y) {
  %r = add i32 %x, %y
  ret i32 %r
}

define i32 @second(i32 %x, i32 %y) {
  %r = xor i32 %x, %y
  ret i32 %r
}
