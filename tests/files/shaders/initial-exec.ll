; A shader that chooses its lanes does so before any vector instruction, wherever the call stands in its first block.
; RUN: for target in gfx1100 "gfx1100 -mattr=+wavefrontsize64" gfx900; do for level in -O0 -O2; do \
; RUN:   minigcn-run -mcpu=$target $level -verify-machineinstrs --cases %s || exit 1; \
; RUN: done; done
target triple = "amdgcn-amd-amdpal"

; CASE: @constant: i32[9*4] -> void; at %out i32[0,9,2,9]
define amdgpu_cs void @constant(ptr addrspace(1) inreg %out) {
  %lane = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  call void @llvm.amdgcn.init.exec(i64 5)
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %lane, ptr addrspace(1) %at
  ret void
}

; CASE: @counted: i32[9*4], 0x83ff -> void; at %out i32[0,1,2,9]
define amdgpu_hs void @counted(ptr addrspace(1) inreg %out, i32 inreg %counts) {
  call void @llvm.amdgcn.init.exec.from.input(i32 %counts, i32 8)
  %lane = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %lane, ptr addrspace(1) %at
  ret void
}
