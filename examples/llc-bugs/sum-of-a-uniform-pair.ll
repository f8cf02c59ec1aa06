; llc 22 adds the low half of the SGPR to itself: `v_mov_b16 v0.l, s0`, then `v_add_nc_u16 v0.l, v0.l, s0`.
; CASE: i16[1,20] -> 21
target triple = "amdgcn-amd-amdhsa"

define i16 @f(ptr addrspace(4) inreg %pointer) {
  %flat = addrspacecast ptr addrspace(4) %pointer to ptr
  %pair = load <2 x i16>, ptr %flat, align 16
  %sum = call i16 @llvm.vector.reduce.add(<2 x i16> %pair)
  ret i16 %sum
}
