; A kernel has room for only the variables that it reaches.
; RUN: minigcn -stop-after=isel %s | FileCheck %s
; CHECK-LABEL: {{^}}name: one
; CHECK:       ldsSize: 4{{$}}
; CHECK-LABEL: {{^}}name: both
; CHECK:       ldsSize: 260{{$}}
@small = addrspace(3) global i32 poison
@large = addrspace(3) global [64 x i32] poison

define amdgpu_kernel void @one() {
  store i32 1, ptr addrspace(3) @small
  ret void
}

define amdgpu_kernel void @both() {
  store i32 1, ptr addrspace(3) @small
  store i32 2, ptr addrspace(3) @large
  ret void
}
