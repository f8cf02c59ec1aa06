; A value that is updated in place is still steered to a comparison's boundary.
; RUN: %S/inputs/mutate.sh %s 's/0x12d687/0x12d686/' 'wrong value: @f'
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @f(ptr addrspace(1) %p) "amdgpu-flat-work-group-size"="1,1" {
  %old = load i32, ptr addrspace(1) %p
  %mixed = xor i32 %old, 305419896
  %is.large = icmp ugt i32 %mixed, 1234567
  %step = select i1 %is.large, i32 700, i32 900
  %new = add i32 %old, %step
  store i32 %new, ptr addrspace(1) %p
  ret void
}
