; llc 22 tests the index once, with `s_bitcmp0_b32`, and selects both elements on that one result.
; CASE: i64[0*2], <2,13>, 21; group 1 -> void; at %out i64[2,0]
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @f(ptr addrspace(1) %out, <2 x i64> %pair, i32 %number) {
  %index = and i32 %number, 1
  %changed = insertelement <2 x i64> %pair, i64 0, i32 %index
  store <2 x i64> %changed, ptr addrspace(1) %out, align 4
  ret void
}
