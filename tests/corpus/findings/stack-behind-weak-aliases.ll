; A shader's stack left out the functions that it calls through weak aliases.
define internal void @callee0() {
0:
  %1 = alloca [65 x [16 x i32]], align 16, addrspace(5)
  %2 = alloca [71 x [16 x i32]], align 16, addrspace(5)
  %3 = getelementptr i8, ptr addrspace(5) %2, i32 4480
  store <16 x i32> zeroinitializer, ptr addrspace(5) %3, align 16
  store i32 0, ptr addrspace(5) %1, align 4
  ret void
}

define internal amdgpu_gfx void @callee1(ptr addrspace(5) sret([16 x i32]) align 16 %0, ptr addrspace(1) %1, ptr addrspace(5) byval([16 x i32]) align 16 %2, i32 %3, <2 x i32> %4, i32 %5, i32 %6) {
7:
  %8 = alloca [65 x [16 x i32]], align 64, addrspace(5)
  store <16 x i32> zeroinitializer, ptr addrspace(5) %8, align 16
  call void @callee0()
  ret void
}

define internal amdgpu_gfx i32 @callee2(ptr addrspace(1) %0, ptr %1, i32 %2, i32 %3, i32 %4, i32 %5, double %6) {
7:
  %8 = alloca [64 x [16 x i32]], align 16, addrspace(5)
  call amdgpu_gfx void @alias8(ptr addrspace(5) sret([16 x i32]) align 16 %8, ptr addrspace(1) %0, ptr addrspace(5) byval([16 x i32]) align 16 %8, i32 0, <2 x i32> zeroinitializer, i32 0, i32 0)
  ret i32 0
}

define amdgpu_vs void @f(ptr addrspace(1) %0, ptr %1) {
2:
  %3 = call amdgpu_gfx i32 @alias13(ptr addrspace(1) %0, ptr %1, i32 0, i32 0, i32 0, i32 0, double 0.0)
  ret void
}

@alias8 = weak dso_local alias void (ptr addrspace(5), ptr addrspace(1), ptr addrspace(5), i32, <2 x i32>, i32, i32), ptr @callee1

@alias13 = weak alias i32 (ptr addrspace(1), ptr, i32, i32, i32, i32, double), ptr @callee2
