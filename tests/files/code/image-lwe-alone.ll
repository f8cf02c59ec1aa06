; Bit 0 of an image intrinsic's texfailctrl is tfe and bit 1 is lwe, each on its own (LLVM's IntrinsicsAMDGPU.td; llc
; 22). So 2 gives lwe alone, still with a status word.
; RUN: for cpu in gfx1100 gfx900; do minigcn -mcpu=$cpu %s | grep image_sample_lz | grep -w lwe | not grep -w tfe; done
target triple = "amdgcn-amd-amdpal"

define amdgpu_ps { float, float } @f(<8 x i32> inreg %image, <4 x i32> inreg %sampler, float %u) {
  %c = call { float, i32 } @llvm.amdgcn.image.sample.lz.1d.sl_f32i32s.f32.v8i32.v4i32(i32 1, float %u, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 2, i32 0)
  %t = extractvalue { float, i32 } %c, 0
  %s = extractvalue { float, i32 } %c, 1
  %f = bitcast i32 %s to float
  %r0 = insertvalue { float, float } poison, float %t, 0
  %r1 = insertvalue { float, float } %r0, float %f, 1
  ret { float, float } %r1
}

; The status word is written, and llvm-mc takes the assembly.
; RUN: minigcn-run --compare %s
; RUN: minigcn %s | llvm-mc -triple=amdgcn-amd-amdpal -mcpu=gfx1100 -filetype=obj -o out.o && minigcn-run --compare --code out.o %s
