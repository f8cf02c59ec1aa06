; llc 22 converts the low half of the SGPR twice: `v_mov_b16 v0.l, s0` and `v_cvt_f32_f16 v1, s0`.
; CASE: f16[1.5,2.5] -> <1.5,2.5>
target triple = "amdgcn-amd-amdhsa"

define <2 x float> @f(ptr addrspace(4) inreg %table) {
  %flat = addrspacecast ptr addrspace(4) %table to ptr
  %pair = load <2 x half>, ptr %flat, align 4
  %wide = fpext <2 x half> %pair to <2 x float>
  ret <2 x float> %wide
}
