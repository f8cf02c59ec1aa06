; ds.append and ds.consume move a counter by the number of active lanes, and give every lane its old value.
; RUN: for cpu in gfx1100 gfx900 gfx942; do \
; RUN:   minigcn-run -mcpu=$cpu -verify-machineinstrs --cases %s && \
; RUN:   llc -mcpu=$cpu -filetype=obj %s -o llc.o && minigcn-run -mcpu=$cpu --compare --code llc.o %s || exit 1; \
; RUN: done
target triple = "amdgcn-amd-amdhsa"

@counters = addrspace(3) global [3 x i32] poison

; CASE: [0,0,0,0]; grid 5; group 5 -> [100,105,100,12]
define amdgpu_kernel void @f(ptr addrspace(1) %out) {
  %counter = getelementptr i32, ptr addrspace(3) @counters, i32 2
  store i32 100, ptr addrspace(3) %counter
  %first = call i32 @llvm.amdgcn.ds.append.p3(ptr addrspace(3) %counter, i1 false)
  %second = call i32 @llvm.amdgcn.ds.consume.p3(ptr addrspace(3) %counter, i1 true)
  %last = load i32, ptr addrspace(3) %counter
  %size = call i32 @llvm.amdgcn.groupstaticsize()
  %a = insertelement <4 x i32> poison, i32 %first, i32 0
  %b = insertelement <4 x i32> %a, i32 %second, i32 1
  %c = insertelement <4 x i32> %b, i32 %last, i32 2
  %d = insertelement <4 x i32> %c, i32 %size, i32 3
  store <4 x i32> %d, ptr addrspace(1) %out
  ret void
}
