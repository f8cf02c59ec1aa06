; An MFMA is still running when a call or a return has been made, so its wait states must come first.
; RUN: minigcn-run --compare -mcpu=gfx90a %s
; RUN: minigcn-run --compare -mcpu=gfx950 %s
target triple = "amdgcn-amd-amdhsa"

define internal <16 x i32> @product(<16 x i32> %c, i32 %a, i32 %b) noinline {
  %d = call <16 x i32> @llvm.amdgcn.mfma.i32.16x16x4i8(i32 %a, i32 %b, <16 x i32> %c, i32 0, i32 0, i32 0)
  ret <16 x i32> %d
}

define amdgpu_kernel void @f(ptr addrspace(1) %p, i32 %b) "amdgpu-flat-work-group-size"="64,64" {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr <16 x i32>, ptr addrspace(1) %p, i32 %lane
  %c = load <16 x i32>, ptr addrspace(1) %at, align 4
  %d = call <16 x i32> @llvm.amdgcn.mfma.i32.16x16x4i8(i32 %lane, i32 %b, <16 x i32> %c, i32 0, i32 0, i32 0)
  %e = call <16 x i32> @product(<16 x i32> %d, i32 %b, i32 %lane)
  store <16 x i32> %e, ptr addrspace(1) %at, align 4
  ret void
}
