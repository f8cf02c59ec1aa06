; A branch that leads nowhere is a fault even if no input takes it.
; RUN: %S/inputs/mutate.sh %s 's/s_endpgm/s_cbranch_execz 1000\n&/' 'the branch leads out of f'
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @f(ptr addrspace(1) %p) {
  store i32 1, ptr addrspace(1) %p
  ret void
}
