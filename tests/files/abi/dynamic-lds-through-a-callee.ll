; A function that two kernels call finds the dynamic LDS of whichever was launched, through a function between.
; RUN: for cpu in gfx1100 gfx900; do minigcn-run -mcpu=$cpu -verify-machineinstrs --cases %s; done
; RUN: minigcn-run -O0 --cases %s
; CASE: @lean: [0]; lds 65000 -> [16]
; CASE: @fat: [0]; lds 256 -> [4096]
target triple = "amdgcn-amd-amdhsa"

@small = internal addrspace(3) global [3 x i32] poison, align 4
@large = internal addrspace(3) global [1024 x i32] poison, align 4
@dynamic = external addrspace(3) global [0 x i32], align 16

define internal void @mark(i32 %v) noinline {
  store volatile i32 %v, ptr addrspace(3) @dynamic
  ret void
}

define internal void @between(i32 %v) noinline {
  call void @mark(i32 %v)
  ret void
}

define amdgpu_kernel void @lean(ptr addrspace(1) %out) {
  store volatile i32 10, ptr addrspace(3) @small
  call void @between(i32 6)
  %own = load volatile i32, ptr addrspace(3) @small
  %marked = load volatile i32, ptr addrspace(3) @dynamic
  %sum = add i32 %own, %marked
  store i32 %sum, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @fat(ptr addrspace(1) %out) {
  %fifth = getelementptr i32, ptr addrspace(3) @large, i32 4
  store volatile i32 4000, ptr addrspace(3) %fifth
  call void @between(i32 96)
  %own = load volatile i32, ptr addrspace(3) %fifth
  %marked = load volatile i32, ptr addrspace(3) @dynamic
  %sum = add i32 %own, %marked
  store i32 %sum, ptr addrspace(1) %out
  ret void
}
