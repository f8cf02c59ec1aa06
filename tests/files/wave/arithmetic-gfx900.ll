; What only gfx900 has. The product is rounded before the sum, so here its last term is lost.
; RUN: for cpu in gfx900; do \
; RUN:   minigcn-run -mcpu=$cpu -verify-machineinstrs --cases %s && minigcn-run -mcpu=$cpu --compare %s && \
; RUN:   llc -mcpu=$cpu -filetype=obj %s -o llc.o && minigcn-run -mcpu=$cpu --compare --code llc.o %s || exit 1; \
; RUN: done
target triple = "amdgcn-amd-amdhsa"

; CASE: @fmad_ftz_f32: 0x1.000002p0, 0x1.000002p0, -0x1.000004p0 -> 0.0
define float @fmad_ftz_f32(float %a, float %b, float %c) {
  %r = call float @llvm.amdgcn.fmad.ftz.f32(float %a, float %b, float %c)
  ret float %r
}

; CASE: @fmad_ftz_f16: 2.0, 3.0, 1.0 -> 7.0
define half @fmad_ftz_f16(half %a, half %b, half %c) {
  %r = call half @llvm.amdgcn.fmad.ftz.f16(half %a, half %b, half %c)
  ret half %r
}
