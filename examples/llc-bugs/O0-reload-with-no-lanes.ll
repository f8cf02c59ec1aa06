; At -O0, llc 22 reloads %out after the waterfall loop but before it restores exec, so no lane gets it.
; CASE: 1, 2.0, 3.75, u8[9], <0,0,0,0>; exec 1 -> <?,?>; at %out u8[0]
target triple = "amdgcn-amd-amdhsa"

define <2 x float> @f(i32 inreg %choice, float %x, float %y, ptr addrspace(1) %out, <4 x i32> %sampler) {
  %is_small = icmp ult i32 %choice, -2147483648
  %texel = call <2 x float> @llvm.amdgcn.image.sample.d.o.2d(i32 9, i32 0, float %y, float %y, float %y, float %x, float %x, float %x, <8 x i32> zeroinitializer, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  store i8 0, ptr addrspace(1) %out
  br i1 %is_small, label %small, label %large
small:
  ret <2 x float> zeroinitializer
large:
  ret <2 x float> %texel
}
