; The scan gets a block of its own, which runs with every lane on. The store is left to the active lanes.
; RUN: minigcn -stop-after=lane-modes %s | FileCheck %s
; CHECK:      br label
; CHECK:      set.inactive
; CHECK-NEXT: update.dpp
; CHECK-NEXT: add i32
; CHECK-NEXT: br label
; CHECK:      store i32
target triple = "amdgcn-amd-amdpal"

define amdgpu_cs void @f(ptr addrspace(1) %p, i32 %x) {
  %all = call i32 @llvm.amdgcn.set.inactive(i32 %x, i32 0)
  %left = call i32 @llvm.amdgcn.update.dpp(i32 0, i32 %all, i32 273, i32 15, i32 15, i1 false)
  %sum = add i32 %all, %left
  %r = call i32 @llvm.amdgcn.strict.wwm(i32 %sum)
  store i32 %r, ptr addrspace(1) %p
  ret void
}
