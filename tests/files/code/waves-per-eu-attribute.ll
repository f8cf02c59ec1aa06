; "amdgpu-waves-per-eu"="8" asks for room for 8 waves, which on gfx900 is at most 32 VGPRs each (AMDGPUUsage, LLVM IR
; Attributes). It is a hint, from HIP's __launch_bounds__ for one; llc 22 meets it by spilling, as -max-vgprs can.
; RUN: minigcn -mcpu=gfx900 -filetype=obj %s -o out.o && test $(llvm-readelf --notes out.o | awk '$1 == ".vgpr_count:" { print $2 }') -le 32
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %p) "amdgpu-waves-per-eu"="8" "amdgpu-flat-work-group-size"="1,64" {
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %q = getelementptr <32 x i32>, ptr addrspace(1) %p, i32 %i
  %a = load volatile <16 x i32>, ptr addrspace(1) %q
  %b = load volatile <16 x i32>, ptr addrspace(1) %q
  %c = load volatile <16 x i32>, ptr addrspace(1) %q
  store volatile <16 x i32> %c, ptr addrspace(1) %q
  store volatile <16 x i32> %b, ptr addrspace(1) %q
  store volatile <16 x i32> %a, ptr addrspace(1) %q
  ret void
}
