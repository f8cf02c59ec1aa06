; Meets what the members of a generic processor differ in: a group's id, a uniform float operation, a
; transcendental result and a mixed product.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @f(ptr addrspace(1) %out, float %x, half %h) {
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %first = shl i32 %group, 10
  %index = add i32 %first, %item
  %sum = fadd float %x, 1.0
  %number = uitofp i32 %index to float
  %quotient = fdiv float %number, %sum
  %wide = fpext half %h to float
  %result = call float @llvm.fma.f32(float %wide, float %quotient, float %x)
  %at = getelementptr float, ptr addrspace(1) %out, i32 %index
  store float %result, ptr addrspace(1) %at
  ret void
}
