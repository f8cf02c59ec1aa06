; A callee would take a helper lane for a live one, so helpers may not call it.
; RUN: not minigcn %s 2>&1 | FileCheck %s
; CHECK: :[[@LINE+8]]:{{.*}} ask which lanes are live
define internal i32 @is_live() noinline {
  %live = call i1 @llvm.amdgcn.ps.live()
  %word = sext i1 %live to i32
  ret i32 %word
}

define amdgpu_ps void @f(ptr addrspace(1) %out) {
  %own = call i32 @is_live()
  %first = call i32 @llvm.amdgcn.update.dpp(i32 0, i32 %own, i32 0, i32 15, i32 15, i1 true)
  %result = call i32 @llvm.amdgcn.wqm(i32 %first)
  store i32 %result, ptr addrspace(1) %out
  ret void
}
