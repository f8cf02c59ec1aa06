; In wave64 the two written parts of the last operand cannot both be forwarded to the instruction.
define <4 x i32> @f(i1 %0) {
1:
  %2 = call i32 @llvm.amdgcn.mbcnt.lo(i32 0, i32 0)
  br i1 %0, label %3, label %7
3:
  %4 = insertelement <4 x i32> poison, i32 %2, i32 0
  %5 = insertelement <4 x i32> %4, i32 0, i32 2
  %6 = call <4 x i32> @llvm.amdgcn.mqsad.u32.u8(i64 0, i32 0, <4 x i32> %5)
  ret <4 x i32> %6
7:
  ret <4 x i32> zeroinitializer
}
