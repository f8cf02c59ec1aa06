; Each launch empties the printf buffer, so each line comes once, and in the order of the module's life.
; RUN: minigcn-run --function f --grid 1 %s | FileCheck %s --implicit-check-not=hello
; RUN: minigcn-run --compare %s
; CHECK: hello 1
; CHECK: hello 2
; CHECK: hello 3
target triple = "amdgcn-amd-amdhsa"

@format = private addrspace(4) constant [10 x i8] c"hello %d\0A\00"
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @before, ptr null }]
@llvm.global_dtors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @after, ptr null }]

declare i32 @printf(ptr addrspace(4), ...)

define internal void @before() {
  %r = call i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) @format, i32 1)
  ret void
}

define amdgpu_kernel void @f() "amdgpu-flat-work-group-size"="1,1" {
  %r = call i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) @format, i32 2)
  ret void
}

define internal void @after() {
  %r = call i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) @format, i32 3)
  ret void
}
