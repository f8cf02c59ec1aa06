; The entry block stays whole up to the alloca, since some intrinsics must stand in it.
; RUN: minigcn-run -O0 -verify-machineinstrs --compare %s
; RUN: minigcn-run -verify-machineinstrs --compare %s
target triple = "amdgcn-amd-amdpal"

define amdgpu_cs float @f(i32 inreg %n) {
  call void @llvm.amdgcn.init.exec(i64 15)
  %last = and i32 %n, 7
  %count = add i32 %last, 1
  %array = alloca float, i32 %count, addrspace(5)
  %at = getelementptr float, ptr addrspace(5) %array, i32 %last
  store volatile float 2.0, ptr addrspace(5) %at
  %r = load volatile float, ptr addrspace(5) %at
  ret float %r
}
