; Three functions have 24 KiB of LDS each, and each of three kernels calls two of them. No one address for each
; variable would fit, so a function finds its variable through a table.
; RUN: for cpu in gfx1100 gfx900 gfx942; do minigcn-run -mcpu=$cpu -verify-machineinstrs --cases %s; done
; RUN: minigcn %s -o out.s && test $(grep -c "amdhsa_group_segment_fixed_size 49152" out.s) = 3
; RUN: minigcn -stop-after=isel %s | minigcn -x mir | diff - out.s
; RUN: minigcn -filetype=hsaco %s -o out.hsaco && minigcn-run --code out.hsaco --cases %s
; CASE: @ab: [0], 6143 -> [18431]
; CASE: @bc: [0], 6143 -> [18431]
; CASE: @ca: [0], 0 -> [12288]
target triple = "amdgcn-amd-amdhsa"

@a = internal addrspace(3) global [6144 x i32] poison, align 4

define internal i32 @through_a(i32 %i, i32 %v) noinline {
  %at = getelementptr i32, ptr addrspace(3) @a, i32 %i
  %new = add i32 %v, 6144
  store volatile i32 %new, ptr addrspace(3) %at
  %r = load volatile i32, ptr addrspace(3) %at
  ret i32 %r
}

@b = internal addrspace(3) global [6144 x i32] poison, align 4

define internal i32 @through_b(i32 %i, i32 %v) noinline {
  %at = getelementptr i32, ptr addrspace(3) @b, i32 %i
  %new = add i32 %v, 6144
  store volatile i32 %new, ptr addrspace(3) %at
  %r = load volatile i32, ptr addrspace(3) %at
  ret i32 %r
}

@c = internal addrspace(3) global [6144 x i32] poison, align 4

define internal i32 @through_c(i32 %i, i32 %v) noinline {
  %at = getelementptr i32, ptr addrspace(3) @c, i32 %i
  %new = add i32 %v, 6144
  store volatile i32 %new, ptr addrspace(3) %at
  %r = load volatile i32, ptr addrspace(3) %at
  ret i32 %r
}

define amdgpu_kernel void @ab(ptr addrspace(1) %out, i32 %i) {
  %a = call i32 @through_a(i32 %i, i32 %i)
  %b = call i32 @through_b(i32 %i, i32 %a)
  store i32 %b, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @bc(ptr addrspace(1) %out, i32 %i) {
  %b = call i32 @through_b(i32 %i, i32 %i)
  %c = call i32 @through_c(i32 %i, i32 %b)
  store i32 %c, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @ca(ptr addrspace(1) %out, i32 %i) {
  %c = call i32 @through_c(i32 %i, i32 %i)
  %a = call i32 @through_a(i32 %i, i32 %c)
  store i32 %a, ptr addrspace(1) %out
  ret void
}
