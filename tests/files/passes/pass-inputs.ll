; A kernel asks for what a function two calls away reads.
; RUN: minigcn -stop-after=isel %s | FileCheck %s
; CHECK-LABEL: {{^}}name: k
; CHECK:       inputs: {{.*}}workGroupIDY
define internal i32 @inner() {
  %id = call i32 @llvm.amdgcn.workgroup.id.y()
  ret i32 %id
}

define internal i32 @outer() {
  %id = call i32 @inner()
  ret i32 %id
}

define amdgpu_kernel void @k(ptr addrspace(1) %p) {
  %id = call i32 @outer()
  store i32 %id, ptr addrspace(1) %p
  ret void
}
