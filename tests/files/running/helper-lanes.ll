; A sample reads the coordinates of its quad's helper lanes, so llc's code is wrong without s_wqm.
; RUN: llc -mcpu=gfx1100 %s -o right.s && sed /s_wqm/d right.s > wrong.s
; RUN: for name in right wrong; do llvm-mc -triple=amdgcn-amd-amdpal -mcpu=gfx1100 -filetype=obj $name.s -o $name.o; done
; RUN: minigcn-run --compare --code right.o %s
; RUN: not minigcn-run --compare --code wrong.o %s 2>&1 | grep 'wrong value'
target triple = "amdgcn-amd-amdpal"

define amdgpu_ps float @f(<8 x i32> inreg %image, <4 x i32> inreg %sampler, float %u) {
  %s = fmul float %u, 3.0
  %c = call float @llvm.amdgcn.image.sample.1d.f32.f32.v8i32.v4i32(i32 1, float %s, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret float %c
}
