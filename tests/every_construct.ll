; One of everything, spelled as the printer spells it.
target triple = "amdgcn-amd-amdhsa"
@text = internal addrspace(4) constant [4 x i8] c"a\22\0A\00", align 1
@"odd \C3\A9" = weak hidden addrspace(1) global <{ i8, i128 }> <{ i8 -1, i128 u0x10000000000000000 }>, align 16
@outside = external addrspace(1) global { float, double }, align 8
@link = dso_local addrspace(1) global [1 x ptr] [ptr addrspacecast (ptr addrspace(4) getelementptr inbounds (i8, ptr addrspace(4) @text, i64 1) to ptr)], align 8
@llvm.used = appending global [1 x ptr] [ptr @g], section "llvm.metadata"

declare amdgpu_gfx signext i8 @g(i16 inreg zeroext, ptr addrspace(5) byval({ i8 }) align 4)

define protected amdgpu_kernel void @f(ptr addrspace(1) noalias align 4 %p, i32 %0) noinline "denormal-fp-math-f32"="preserve-sign" "amdgpu-flat-work-group-size"="1,64" "target-cpu"="gfx1100" !reqd_work_group_size !{i32 64, i32 1, i32 1} {
entry:
  %slot = alloca { i8 }, align 4, addrspace(5)
  %5 = add nuw nsw i32 %0, -7
  %wide = uitofp nneg i32 %5 to float
  %nan = fdiv nnan arcp float 0x7FF4000000000000, %wide, !fpmath !{float 2.5}
  %less = fcmp ule float %nan, -0.25
  %half = select i1 %less, half 0xH3C00, half undef
  %pair = insertelement <2 x bfloat> <bfloat 0xR3F80, bfloat poison>, bfloat 0xR0000, i32 1
  %three = shufflevector <2 x bfloat> %pair, <2 x bfloat> zeroinitializer, <3 x i32> <i32 3, i32 poison, i32 0>
  %next = getelementptr nusw i32, ptr addrspace(1) %p, i32 %5
  %seen = load atomic volatile i32, ptr addrspace(1) %next syncscope("agent") acquire, align 4
  store i32 %seen, ptr addrspace(1) null, align 4, !nontemporal !{i32 1}
  %old = atomicrmw umax ptr addrspace(1) %p, i32 1 monotonic, align 4, !amdgpu.no.remote.memory !{}
  %swap = cmpxchg weak ptr addrspace(1) %p, i32 0, i32 %old seq_cst acquire, align 4
  %done = extractvalue { i32, i1 } %swap, 1
  fence syncscope("workgroup") release
  call void @llvm.memcpy(ptr addrspace(5) align 1 %slot, ptr addrspace(4) align 1 @text, i32 1, i1 false)
  %byte = call amdgpu_gfx signext i8 @g(i16 inreg zeroext 1, ptr addrspace(5) byval({ i8 }) align 4 %slot)
  switch i8 %byte, label %"a b" [
    i8 1, label %join
    i8 2, label %join
  ]
"a b":
  br i1 %done, label %join, label %6
6:
  unreachable
join:
  %merged = phi i1 [ true, %entry ], [ true, %entry ], [ %less, %"a b" ]
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
