; A function that cannot be run is named, even if another agrees.
; RUN: llc -mcpu=gfx1100 %s -o right.s && sed 's/v_xor_b32.*/.long 0xffffffff/' right.s > wrong.s && not cmp -s right.s wrong.s
; RUN: for name in right wrong; do llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx1100 -filetype=obj $name.s -o $name.o; done
; RUN: minigcn-run --compare --code right.o %s
; RUN: minigcn-run --compare --code wrong.o %s && status=0 || status=$?; test $status = 77
target triple = "amdgcn-amd-amdhsa"

define i32 @first(i32 %x, i32 %y) {
  %r = add i32 %x, %y
  ret i32 %r
}

define i32 @second(i32 %x, i32 %y) {
  %r = xor i32 %x, %y
  ret i32 %r
}
