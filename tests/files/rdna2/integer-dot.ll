; llc gives an integer dot product op_sel, for a constant pair and for exchanged halves.
; RUN: llc -mcpu=gfx1030 %s -o llc.s && grep -c 'v_dot2.*op_sel' llc.s | grep -x 2
; RUN: minigcn -mcpu=gfx1030 -filetype=obj llc.s -o llc.o && minigcn-run --cases --code llc.o %s
; RUN: for cpu in gfx1030 gfx942; do minigcn-run -mcpu=$cpu -verify-machineinstrs --cases %s || exit 1; done
target triple = "amdgcn-amd-amdhsa"

; CASE: @splat: <3,-5>, 100 -> 86
define i32 @splat(<2 x i16> %a, i32 %c) {
  %sum = call i32 @llvm.amdgcn.sdot2(<2 x i16> %a, <2 x i16> splat (i16 7), i32 %c, i1 false)
  ret i32 %sum
}

; CASE: @exchanged: <3,5>, <10,1000> -> 3050
define i32 @exchanged(<2 x i16> %a, <2 x i16> %b) {
  %swapped = shufflevector <2 x i16> %a, <2 x i16> poison, <2 x i32> <i32 1, i32 0>
  %sum = call i32 @llvm.amdgcn.udot2(<2 x i16> %swapped, <2 x i16> %b, i32 0, i1 false)
  ret i32 %sum
}
