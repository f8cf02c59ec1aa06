; What only gfx11 has.
; RUN: for cpu in gfx1100; do \
; RUN:   minigcn-run -mcpu=$cpu -verify-machineinstrs --cases %s && minigcn-run -mcpu=$cpu --compare %s && \
; RUN:   llc -mcpu=$cpu -filetype=obj %s -o llc.o && minigcn-run -mcpu=$cpu --compare --code llc.o %s || exit 1; \
; RUN: done
target triple = "amdgcn-amd-amdhsa"

; CASE: @fma_legacy: [0.0,3.0], [inf,2.0], 1.0 -> [1.0,7.0]
define float @fma_legacy(float %a, float %b, float %c) {
  %r = call float @llvm.amdgcn.fma.legacy(float %a, float %b, float %c)
  ret float %r
}

; CASE: @sudot8: 0xf1, 0xf2, 100 -> 87
define i32 @sudot8(i32 %a, i32 %b, i32 %c) {
  %r = call i32 @llvm.amdgcn.sudot8(i1 true, i32 %a, i1 false, i32 %b, i32 %c, i1 false)
  ret i32 %r
}

; CASE: @fdot2_f16_f16: <1.0,2.0>, <3.0,4.0>, 0.5 -> 11.5
define half @fdot2_f16_f16(<2 x half> %a, <2 x half> %b, half %c) {
  %r = call half @llvm.amdgcn.fdot2.f16.f16(<2 x half> %a, <2 x half> %b, half %c)
  ret half %r
}

; CASE: @fdot2_bf16_bf16: <1.0,2.0>, <3.0,4.0>, 0.5 -> 11.5
define bfloat @fdot2_bf16_bf16(<2 x bfloat> %a, <2 x bfloat> %b, bfloat %c) {
  %r = call bfloat @llvm.amdgcn.fdot2.bf16.bf16(<2 x bfloat> %a, <2 x bfloat> %b, bfloat %c)
  ret bfloat %r
}

; CASE: @fdot2_f32_bf16: <1.0,2.0>, <3.0,4.0>, 0.5 -> 11.5
define float @fdot2_f32_bf16(<2 x bfloat> %a, <2 x bfloat> %b, float %c) {
  %r = call float @llvm.amdgcn.fdot2.f32.bf16(<2 x bfloat> %a, <2 x bfloat> %b, float %c, i1 false)
  ret float %r
}

; CASE: @mov_dpp8_i32: [0,1,2,3,4,5,6,7] -> [7,6,5,4,3,2,1,0]
define i32 @mov_dpp8_i32(i32 %a) {
  %r = call i32 @llvm.amdgcn.mov.dpp8.i32(i32 %a, i32 342391)
  ret i32 %r
}

; CASE: @inverse_ballot_i32: 5; exec 0xf -> [1,0,1,0]
define i1 @inverse_ballot_i32(i32 %a) {
  %r = call i1 @llvm.amdgcn.inverse.ballot.i32(i32 %a)
  ret i1 %r
}
