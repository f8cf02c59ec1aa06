; Without its low 13 bits this NaN is an infinity, so the interpreter must leave the product open.
; RUN: minigcn-run -mcpu=gfx942 --compare %s | FileCheck %s
; CHECK: @product: agrees
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @product(ptr addrspace(1) %out) !reqd_work_group_size !{i32 64, i32 1, i32 1} {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %a = bitcast <2 x i32> <i32 u0x7f801000, i32 0> to <2 x float>
  %d = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x8.xf32(<2 x float> %a, <2 x float> <float 1.0, float 1.0>,
                                                           <4 x float> zeroinitializer, i32 0, i32 0, i32 0)
  %first = extractelement <4 x float> %d, i32 0
  %pair = insertvalue { float, i32 } poison, float %first, 0
  %both = insertvalue { float, i32 } %pair, i32 %lane, 1
  %at = getelementptr { float, i32 }, ptr addrspace(1) %out, i32 %lane
  store { float, i32 } %both, ptr addrspace(1) %at
  ret void
}
