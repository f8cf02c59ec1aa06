; An alloca moves a variable of the lane's own. Only a function that calls must raise the stack pointer too.
; RUN: minigcn -run-pass=dynamic-stack %s | FileCheck %s
; CHECK-LABEL: define void @leaf
; CHECK:       %top = alloca i32
; CHECK:       @llvm.stacksave
; CHECK:       mul i32 %n, 4
; CHECK-NOT:   @llvm.stackrestore
; CHECK-LABEL: define void @caller
; CHECK:       raise:
; CHECK:       @llvm.amdgcn.ballot
; CHECK:       @llvm.stackrestore
define void @leaf(i32 %n) {
  %array = alloca i32, i32 %n, addrspace(5)
  store volatile i32 1, ptr addrspace(5) %array
  ret void
}

declare void @use(ptr addrspace(5))

define void @caller(i32 %n) {
  %array = alloca i32, i32 %n, addrspace(5)
  call void @use(ptr addrspace(5) %array)
  ret void
}
