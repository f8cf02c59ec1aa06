; @small asks for the 256 bytes that it can reach, though another caller of its function also uses 48 KiB.
; RUN: minigcn %s | grep -A1 'amdhsa_kernel small' | grep 'group_segment_fixed_size 256$'
; RUN: minigcn-run --cases %s
; CASE: @small: [0], 63 -> [127]
; CASE: @both: [0], 63 -> [12415]
; CASE: @large: [0], 12287 -> [24575]
target triple = "amdgcn-amd-amdhsa"

@tile = internal addrspace(3) global [12288 x i32] poison, align 4

define internal i32 @through_tile(i32 %i, i32 %v) noinline {
  %at = getelementptr i32, ptr addrspace(3) @tile, i32 %i
  %new = add i32 %v, 12288
  store volatile i32 %new, ptr addrspace(3) %at
  %r = load volatile i32, ptr addrspace(3) %at
  ret i32 %r
}

@sums = internal addrspace(3) global [64 x i32] poison, align 4

define internal i32 @through_sums(i32 %i, i32 %v) noinline {
  %at = getelementptr i32, ptr addrspace(3) @sums, i32 %i
  %new = add i32 %v, 64
  store volatile i32 %new, ptr addrspace(3) %at
  %r = load volatile i32, ptr addrspace(3) %at
  ret i32 %r
}

define amdgpu_kernel void @small(ptr addrspace(1) %out, i32 %i) {
  %sums = call i32 @through_sums(i32 %i, i32 %i)
  store i32 %sums, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @both(ptr addrspace(1) %out, i32 %i) {
  %tile = call i32 @through_tile(i32 %i, i32 %i)
  %sums = call i32 @through_sums(i32 %i, i32 %tile)
  store i32 %sums, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @large(ptr addrspace(1) %out, i32 %i) {
  %tile = call i32 @through_tile(i32 %i, i32 %i)
  store i32 %tile, ptr addrspace(1) %out
  ret void
}
