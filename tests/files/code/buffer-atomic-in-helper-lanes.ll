; The helper lanes of a pixel shader stay out of a buffer atomic that comes before a sample.
; RUN: minigcn %s | FileCheck %s
; RUN: minigcn-run -verify-machineinstrs --compare %s
target triple = "amdgcn-amd-amdpal"

; CHECK:      s_mov_b32 [[LIVE:s[0-9]+]], exec_lo
; CHECK-NEXT: s_wqm_b32 exec_lo, exec_lo
; CHECK:      s_and_saveexec_b32 {{s[0-9]+}}, [[LIVE]]
; CHECK:      buffer_atomic_add_u32 {{.*}}, 0{{$}}
; CHECK:      image_sample
define amdgpu_ps float @f(<8 x i32> inreg %image, <4 x i32> inreg %sampler, ptr addrspace(1) inreg %count, float %u) {
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %count, i16 0, i64 4, i32 822243244)
  %old = call i32 @llvm.amdgcn.raw.ptr.buffer.atomic.add.i32(i32 1, ptr addrspace(8) %buffer, i32 0, i32 0, i32 0)
  %t = call float @llvm.amdgcn.image.sample.1d.f32.f32(i32 1, float %u, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret float %t
}
