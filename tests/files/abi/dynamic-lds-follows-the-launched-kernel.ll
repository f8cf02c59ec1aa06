; @lean has 16 bytes of static LDS, so it can be launched with 64,000 dynamic ones, whatever else the module holds.
; RUN: minigcn -filetype=obj %s -o out.o && minigcn-run --code out.o --function lean --lds 64000 %s 'i32[0]'
; RUN: minigcn-run --code out.o --function fat --lds 256 %s 'i32[0]'
target triple = "amdgcn-amd-amdhsa"

@small = internal addrspace(3) global [4 x i32] poison, align 4
@large = internal addrspace(3) global [1024 x i32] poison, align 4
@dynamic = external addrspace(3) global [0 x i32], align 4

define amdgpu_kernel void @lean(ptr addrspace(1) %out) {
  store volatile i32 1, ptr addrspace(3) @small
  store volatile i32 2, ptr addrspace(3) @dynamic
  %kept = load volatile i32, ptr addrspace(3) @small
  store i32 %kept, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @fat(ptr addrspace(1) %out) {
  %fifth = getelementptr i32, ptr addrspace(3) @large, i32 4
  store volatile i32 1, ptr addrspace(3) %fifth
  store volatile i32 2, ptr addrspace(3) @dynamic
  %kept = load volatile i32, ptr addrspace(3) %fifth
  store i32 %kept, ptr addrspace(1) %out
  ret void
}
