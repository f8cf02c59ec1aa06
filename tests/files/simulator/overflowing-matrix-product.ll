; The addend is infinite and each product would overflow to the other infinity. A fused sum stays infinite, while
; one of rounded products is a NaN, so the interpreter must leave the result open.
; RUN: minigcn-run -mcpu=gfx942 --compare --function product %s | FileCheck %s
; CHECK: @product: agrees
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @product(ptr addrspace(1) %out) !reqd_work_group_size !{i32 64, i32 1, i32 1} {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %c = insertelement <4 x double> zeroinitializer, double 0x7FF0000000000000, i32 0
  %d = call <4 x double> @llvm.amdgcn.mfma.f64.16x16x4f64(double 1.0e200, double -1.0e200, <4 x double> %c,
                                                          i32 0, i32 0, i32 0)
  %first = extractelement <4 x double> %d, i32 0
  %pair = insertvalue { double, i32 } poison, double %first, 0
  %both = insertvalue { double, i32 } %pair, i32 %lane, 1
  %at = getelementptr { double, i32 }, ptr addrspace(1) %out, i32 %lane
  store { double, i32 } %both, ptr addrspace(1) %at
  ret void
}
