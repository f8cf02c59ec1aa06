; gfx90a has a few image instructions. Their address starts at an even VGPR, even if it is a single one.
; RUN: minigcn -mcpu=gfx90a -verify-machineinstrs %s | FileCheck %s
; RUN: sed 's/sample.1d/sample.lz.1d/' %s | not minigcn -mcpu=gfx90a 2>&1 | FileCheck %s --check-prefix=LACKS
; LACKS: unsupported: gfx90a has no image_sample_lz instruction
target triple = "amdgcn-amd-amdpal"

; CHECK-LABEL: load:
; CHECK: v_mov_b32_e32 v[[#FIRST:]], v1
; CHECK: image_load v{{[0-9]+}}, v{{.}}[[#FIRST]]:[[#FIRST + 1]]], s[0:7]
define amdgpu_cs float @load(<8 x i32> inreg %image, i32 %unused, i32 %x) {
  %r = call float @llvm.amdgcn.image.load.1d(i32 1, i32 %x, <8 x i32> %image, i32 0, i32 0)
  ret float %r
}

; CHECK-LABEL: sample:
; CHECK: image_sample v{{[0-9]+}}, v[{{[0-9]*[02468]}}:
define amdgpu_cs float @sample(<8 x i32> inreg %image, <4 x i32> inreg %sampler, float %x) {
  %r = call float @llvm.amdgcn.image.sample.1d(i32 1, float %x, <8 x i32> %image, <4 x i32> %sampler, i1 0, i32 0, i32 0)
  ret float %r
}
