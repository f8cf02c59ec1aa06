; Work-groups come in many shapes, so an id along any axis may be large though nothing compares it.
; RUN: %S/inputs/mutate.sh %s 's/v0, 20, 10/v0, 20, 3/' '@f'
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @f(ptr addrspace(1) %p) {
  %z = call i32 @llvm.amdgcn.workitem.id.z()
  %place = getelementptr i32, ptr addrspace(1) %p, i32 %z
  store i32 %z, ptr addrspace(1) %place
  ret void
}
