; RUN: for cpu in gfx1100 gfx900; do minigcn-run -mcpu=$cpu -verify-machineinstrs --cases %s || exit 1; done
; RUN: minigcn-run -mattr=+wavefrontsize64 -verify-machineinstrs --cases %s

; CASE: [1.5,2.5,3.5], [2,0,0] -> [3.5,1.5,1.5]
define float @f(float %x, i32 %lane) {
  %r = call float @llvm.amdgcn.wave.shuffle.f32(float %x, i32 %lane)
  ret float %r
}
