; Calls through pointers form a cycle in the call graph, and the shader's stack left out a function on it.
@g0 = internal addrspace(4) constant [2 x ptr addrspace(1)] [ptr addrspace(1) addrspacecast (ptr @callee0.twin2 to ptr addrspace(1)), ptr addrspace(1) addrspacecast (ptr @callee0 to ptr addrspace(1))], align 16
@g1 = internal addrspace(4) constant [2 x ptr] [ptr @callee1.twin4, ptr @callee1], align 16

define internal amdgpu_gfx i64 @callee0(ptr addrspace(1) %0, i256 %1, i32 %2, i32 inreg %3, <2 x i64> %4, i256 %5) alwaysinline {
6:
  %7 = alloca [63 x [16 x i32]], align 64, addrspace(5)
  %8 = alloca [65 x [16 x i32]], align 16, addrspace(5)
  %9 = getelementptr i8, ptr addrspace(5) %8, i32 4096
  call void @llvm.memset(ptr addrspace(5) align 4 %9, i8 0, i32 64, i1 false)
  store volatile i32 0, ptr addrspace(5) %7, align 4
  switch i64 0, label %10 [
  ]
10:
  ret i64 0
}

define internal amdgpu_gfx i32 @callee1(ptr addrspace(1) %0, <2 x i64> inreg %1, <2 x i256> %2, i32 inreg %3) {
4:
  %5 = alloca [71 x [16 x i32]], align 64, addrspace(5)
  %6 = alloca [65 x [16 x i32]], align 16, addrspace(5)
  store volatile i32 0, ptr addrspace(5) %6, align 4
  %7 = addrspacecast ptr addrspace(5) %5 to ptr
  %8 = call i1 @llvm.amdgcn.is.private(ptr %7)
  switch i256 0, label %9 [
  ]
9:
  %10 = getelementptr ptr addrspace(1), ptr addrspace(4) @g0, i32 1
  %11 = load ptr addrspace(1), ptr addrspace(4) %10, align 8
  %12 = call amdgpu_gfx addrspace(1) i64 %11(ptr addrspace(1) %0, i256 0, i32 0, i32 inreg 0, <2 x i64> zeroinitializer, i256 0)
  %13 = zext i1 %8 to i32
  %14 = call amdgpu_gfx i64 @callee0(ptr addrspace(1) %0, i256 0, i32 0, i32 inreg 0, <2 x i64> zeroinitializer, i256 0)
  ret i32 %13
}

define internal i64 @callee0.twin2() {
0:
  ret i64 0
}

define amdgpu_ps i32 @f(ptr addrspace(1) %0) {
1:
  %2 = getelementptr ptr, ptr addrspace(4) @g1, i32 1
  %3 = load ptr, ptr addrspace(4) %2, align 8
  %4 = call amdgpu_gfx i32 %3(ptr addrspace(1) %0, <2 x i64> inreg zeroinitializer, <2 x i256> zeroinitializer, i32 inreg 0)
  ret i32 0
}

define internal i32 @callee1.twin4() {
0:
  ret i32 0
}
