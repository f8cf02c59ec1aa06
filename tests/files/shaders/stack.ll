; On gfx900 a shader builds the descriptor of its stack as its driver says: PAL keeps it in a table, Mesa gives
; its address, and otherwise the loader fills in two symbols (LLVM's SIFrameLowering; llc 22).
; RUN: for system in amdpal mesa3d unknown; do for stage in ps vs gs hs ls es cs; do \
; RUN:   sed "s/amdgpu_[c]s/amdgpu_$stage/; s/amd-amd[p]al/amd-$system/" %s > $stage.ll && \
; RUN:   minigcn-run -mcpu=gfx900 -verify-machineinstrs --cases $stage.ll || exit 1; \
; RUN: done; done
; RUN: llc -mcpu=gfx900 -filetype=obj %s -o llc.o && minigcn-run -mcpu=gfx900 --cases --code llc.o %s
target triple = "amdgcn-amd-amdpal"

; CASE: [0,1,99], [1.5,2.5,3.5] -> [1.5,2.5,3.5]
define amdgpu_cs float @f(i32 %i, float %x) {
  %array = alloca [100 x float], addrspace(5)
  %at = getelementptr float, ptr addrspace(5) %array, i32 %i
  store volatile float %x, ptr addrspace(5) %at
  %r = load volatile float, ptr addrspace(5) %at
  ret float %r
}
