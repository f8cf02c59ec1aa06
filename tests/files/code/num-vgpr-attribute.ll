; "amdgpu-num-vgpr"="32" limits the kernel to 32 VGPRs (AMDGPUUsage, LLVM IR Attributes; llc 22), as -max-vgprs does
; for a whole module.
; RUN: minigcn -filetype=obj %s -o out.o && test $(llvm-readelf --notes out.o | awk '$1 == ".vgpr_count:" { print $2 }') -le 32
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %p) "amdgpu-num-vgpr"="32" "amdgpu-flat-work-group-size"="1,64" {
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

; It is a wish: where one instruction needs more, the kernel gets more.
; RUN: sed 's/vgpr"="32"/vgpr"="2"/' %s > two.ll && minigcn-run -verify-machineinstrs --compare two.ll
