; llc 22 puts the `s_add_i32` for the address of %array between a compare and the `s_cselect_b32` that reads it.
; CASE: true, 0x800003 -> 0?0xffffffffffffffc0
target triple = "amdgcn-amd-amdhsa"

define ptr @f(i1 inreg %own, ptr addrspace(5) inreg %other) {
  %flag = alloca half, addrspace(5)
  %array = alloca [16 x i32], align 64, addrspace(5)
  %first = addrspacecast ptr addrspace(5) %array to ptr
  %second = addrspacecast ptr addrspace(5) %other to ptr
  store i1 %own, ptr addrspace(5) %flag, align 2
  %chosen = select i1 %own, ptr %first, ptr %second
  ret ptr %chosen
}
