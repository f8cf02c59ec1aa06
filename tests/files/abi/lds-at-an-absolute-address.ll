; An LDS variable with !absolute_symbol lies at that address.
; RUN: minigcn-run --only=simulator %s 'i32[7]' | grep -F 'i32[256]'
; RUN: minigcn %s | grep 'group_segment_fixed_size 260$'
target datalayout = "e-p:64:64-p1:64:64-p3:32:32-p4:64:64-p5:32:32-A5-G1"
target triple = "amdgcn-amd-amdhsa"

@slot = internal addrspace(3) global i32 poison, align 4, !absolute_symbol !0

define amdgpu_kernel void @k(ptr addrspace(1) %out) "amdgpu-lds-size"="260" {
  store volatile i32 1, ptr addrspace(3) @slot
  store i32 ptrtoint (ptr addrspace(3) @slot to i32), ptr addrspace(1) %out
  ret void
}

!0 = !{i32 256, i32 257}
