; A kernel asks for the inputs that its code reads, even where an attribute denies it.
; RUN: minigcn -stop-after=isel %s | FileCheck %s
; CHECK-LABEL: {{^}}name: reads
; CHECK:       inputs: {{.*}}workGroupIDY
; CHECK-LABEL: {{^}}name: does_not
; CHECK-NOT:   workGroupIDY
define amdgpu_kernel void @reads(ptr addrspace(1) %p) "amdgpu-no-workgroup-id-y" {
  %id = call i32 @llvm.amdgcn.workgroup.id.y()
  store i32 %id, ptr addrspace(1) %p
  ret void
}

define amdgpu_kernel void @does_not() {
  ret void
}
