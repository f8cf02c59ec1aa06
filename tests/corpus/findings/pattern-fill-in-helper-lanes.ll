; In the interpreter, helper lanes did not fill their own stacks.
define amdgpu_ps void @f(ptr addrspace(1) %0, ptr addrspace(5) %1) {
2:
  call void @llvm.experimental.memset.pattern(ptr addrspace(5) align 16 %1, i128 0, i32 4, i1 false)
  %3 = load i32, ptr addrspace(5) %1, align 4
  %4 = call i32 @llvm.amdgcn.update.dpp(i32 0, i32 %3, i32 0, i32 15, i32 15, i1 true)
  %5 = call i32 @llvm.amdgcn.wqm(i32 %4)
  store i32 %5, ptr addrspace(1) %0, align 4
  ret void
}
