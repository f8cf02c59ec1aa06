; On gfx10.3 only VOP3's own rows can choose the half of a register, and every 16-bit result keeps the other half.
; RUN: minigcn-run -mcpu=gfx1030 -verify-machineinstrs --compare %s
; RUN: minigcn -mcpu=gfx1030 %s | FileCheck %s
; RUN: minigcn -mcpu=gfx1100 %s | FileCheck %s --check-prefix=DOT

; CHECK-LABEL: {{^}}fused:
; CHECK:       v_fma_f16 {{.*}} op_sel:[1,0,0,0]
define half @fused(<2 x half> %pair, half %b, half %c) {
  %high = extractelement <2 x half> %pair, i32 1
  %result = call half @llvm.fma.f16(half %high, half %b, half %c)
  ret half %result
}

; CHECK-LABEL: {{^}}sum:
; CHECK:       v_lshrrev_b32
; CHECK-NEXT:  v_add_f16_e32
define half @sum(<2 x half> %pair, half %b) {
  %high = extractelement <2 x half> %pair, i32 1
  %result = fadd half %high, %b
  ret half %result
}

; CHECK-LABEL: {{^}}loaded:
; CHECK:       global_load_short_d16_hi
define <2 x i16> @loaded(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %low = load i16, ptr addrspace(1) %p
  %high = load i16, ptr addrspace(1) %q
  %half = insertelement <2 x i16> poison, i16 %low, i32 0
  %pair = insertelement <2 x i16> %half, i16 %high, i32 1
  ret <2 x i16> %pair
}

; LLVM holds that a dot product cannot use op_sel from gfx11 on, although it encodes.
; DOT-LABEL: {{^}}dot:
; DOT:       v_dot2_f32_f16 v0, v{{[0-9]+}}, v1, v2 clamp
define float @dot(<2 x half> %a, <2 x half> %b, float %c) {
  %swapped = shufflevector <2 x half> %a, <2 x half> poison, <2 x i32> <i32 1, i32 0>
  %result = call float @llvm.amdgcn.fdot2(<2 x half> %swapped, <2 x half> %b, float %c, i1 true)
  ret float %result
}
