; Only HSA installs a trap handler. Elsewhere llvm.trap ends the wave with s_endpgm (AMDGPUUsage, Trap Handler ABI;
; llc 22).
; RUN: for t in amdgcn-amd-amdpal amdgcn-mesa-mesa3d amdgcn--; do for cpu in gfx1100 gfx900; do minigcn -mtriple=$t -mcpu=$cpu %s | FileCheck %s --implicit-check-not=s_trap --implicit-check-not=s_sethalt; done; done
; CHECK: global_store
; CHECK: s_endpgm
target triple = "amdgcn-amd-amdpal"

define amdgpu_cs void @f(ptr addrspace(1) inreg %out) {
  store volatile i32 1, ptr addrspace(1) %out
  call void @llvm.trap()
  unreachable
}
