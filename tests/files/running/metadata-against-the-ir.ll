; What only the IR can confirm: the kinds of the arguments and the launches that are allowed.
; RUN: %S/inputs/mutate.sh %s 's/global_buffer/by_value/' 'argument 1 is listed as by_value'
; RUN: %S/inputs/mutate.sh %s 's/(max_flat_workgroup_size:) 256/\1 1024/' '.max_flat_workgroup_size is 1024'
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out) "amdgpu-flat-work-group-size"="1,256" {
  store i32 1, ptr addrspace(1) %out
  ret void
}
