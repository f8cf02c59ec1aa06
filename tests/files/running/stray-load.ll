; A load from where the IR does not go could fault, even if nothing uses its value.
; RUN: %S/inputs/mutate.sh %s 's/global_load_b32 v0, (.*)/global_load_b32 v2, \1 offset:2048\n&/' 'memory that the IR does not use'
target triple = "amdgcn-amd-amdhsa"

define i32 @f(ptr addrspace(1) %p) {
  %x = load i32, ptr addrspace(1) %p
  ret i32 %x
}
