; A permute touches no memory, but it raises a counter, and gfx900 must reach a barrier with all at zero.
@g0 = internal addrspace(3) global [96 x [16 x i32]] poison, align 16
@g4 = internal addrspace(3) global [3 x [96 x i32]] poison, align 16

define amdgpu_kernel void @f(ptr addrspace(1) %0, i32 %1, i32 %2, i32 %3, i1 %4, i32 %5) {
6:
  %7 = xor i32 %3, %2
  %8 = insertelement <16 x i32> zeroinitializer, i32 %7, i32 2
  store <16 x i32> %8, ptr addrspace(3) @g0, align 16
  %9 = call i32 @llvm.amdgcn.ds.bpermute(i32 %1, i32 0)
  %10 = or i32 1, %5
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  br label %11
11:
  store i32 %9, ptr addrspace(1) %0, align 4
  br i1 %4, label %11, label %12
12:
  store i32 %10, ptr addrspace(3) @g4, align 4
  ret void
}
