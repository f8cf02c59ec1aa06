; Volatile accesses keep their number, order, values and cache bits, in every address space.
; RUN: %S/inputs/mutate.sh %s '/global_load/p' 'volatile'
; RUN: %S/inputs/mutate.sh %s 's/ glc dlc//' 'lacks this volatile load'
; RUN: %S/inputs/mutate.sh %s 's/0x4d2/0x4d3/' 'lacks this volatile store'
; RUN: %S/inputs/mutate.sh %s '/ds_load/d' 'lacks this volatile load'
; RUN: %S/inputs/mutate.sh %s '/s_waitcnt_vscnt/d' 'does not wait'
target triple = "amdgcn-amd-amdhsa"

@flag = internal addrspace(3) global i32 poison

define amdgpu_kernel void @k(ptr addrspace(1) %status, ptr addrspace(1) %bell) {
  %unused = load volatile i32, ptr addrspace(1) %status
  store volatile i32 1234, ptr addrspace(1) %bell
  store volatile i32 2, ptr addrspace(1) %bell
  store volatile i32 3, ptr addrspace(3) @flag
  %also.unused = load volatile i32, ptr addrspace(3) @flag
  ret void
}
