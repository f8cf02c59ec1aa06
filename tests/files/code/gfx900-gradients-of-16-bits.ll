; gfx900 has no G16, so its a16 bit makes the gradients 16-bit along with the coordinates. With 32-bit gradients and
; 16-bit coordinates, refuse (llc 22 cannot select it) or widen the coordinates and leave a16 off. With 16 bits for
; both, llc 22 gives image_sample_d with a16 and three address words.
; RUN: if minigcn -mcpu=gfx900 %s -o out.s 2>err; then grep image_sample_d out.s | not grep a16; else grep -E ':[0-9]+:[0-9]+: error: unsupported' err; fi
; RUN: sed 's/float \(%[a-d],\)/half \1/g; s/v4f32.f32.f16/v4f32.f16.f16/' %s | minigcn -mcpu=gfx900 | grep 'image_sample_d .* a16'
target triple = "amdgcn-amd-amdpal"

define amdgpu_ps <4 x float> @f(<8 x i32> inreg %image, <4 x i32> inreg %sampler, float %a, float %b, float %c, float %d, half %u, half %v) {
  %t = call <4 x float> @llvm.amdgcn.image.sample.d.2d.v4f32.f32.f16.v8i32.v4i32(i32 15, float %a, float %b, float %c, float %d, half %u, half %v, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret <4 x float> %t
}
