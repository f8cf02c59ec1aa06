; On gfx900 an interpolation reads its parameters from LDS itself, at the place that m0 gives.
; RUN: for level in -O0 -O2; do minigcn-run -mcpu=gfx900 $level -verify-machineinstrs --compare %s || exit 1; done
; RUN: llc -mcpu=gfx900 -filetype=obj %s -o llc.o && minigcn-run -mcpu=gfx900 --compare --code llc.o %s
; RUN: minigcn -mcpu=gfx900 %s -o direct.s && FileCheck %s < direct.s
; RUN: minigcn -mcpu=gfx900 -stop-after=regalloc %s -o stored.mir
; RUN: minigcn -mcpu=gfx900 -start-after=regalloc stored.mir | diff - direct.s
; RUN: llvm-mc -triple=amdgcn-amd-amdpal -mcpu=gfx900 -filetype=obj direct.s -o mc.o
; RUN: minigcn -mcpu=gfx900 -filetype=obj %s -o own.o
; RUN: for o in mc own; do llvm-objcopy -O binary -j .text $o.o $o.bin; done; cmp mc.bin own.bin
; RUN: not minigcn -mcpu=gfx1100 %s 2>&1 | FileCheck --check-prefix=LACKS %s
; LACKS: error: unsupported: gfx1100 {{.*}}interp
target triple = "amdgcn-amd-amdpal"

; CHECK-LABEL: {{^}}smooth:
; CHECK:       s_mov_b32 m0, s0
; CHECK-NOT:   m0
; CHECK:       v_interp_p1_f32{{.*}} [[X:v[0-9]+]], v0, attr3.y
; CHECK-NOT:   m0
; CHECK:       v_interp_p2_f32{{.*}} [[X]], v1, attr3.y
define amdgpu_ps <2 x float> @smooth(i32 inreg %place, float %i, float %j) {
  %first = call float @llvm.amdgcn.interp.p1(float %i, i32 1, i32 3, i32 %place)
  %x = call float @llvm.amdgcn.interp.p2(float %first, float %j, i32 1, i32 3, i32 %place)
  %flat = call float @llvm.amdgcn.interp.mov(i32 2, i32 3, i32 32, i32 %place)
  %one = insertelement <2 x float> poison, float %x, i32 0
  %both = insertelement <2 x float> %one, float %flat, i32 1
  ret <2 x float> %both
}

; CHECK-LABEL: {{^}}halves:
; CHECK:       v_interp_p1ll_f16 {{.*}} attr2.x high
; CHECK:       exp mrt0 [[A:v[0-9]+]], [[A]], off, off done compr vm
define amdgpu_ps void @halves(i32 inreg %place, float %i, float %j) {
  %low.first = call float @llvm.amdgcn.interp.p1.f16(float %i, i32 0, i32 2, i1 false, i32 %place)
  %low = call half @llvm.amdgcn.interp.p2.f16(float %low.first, float %j, i32 0, i32 2, i1 false, i32 %place)
  %high.first = call float @llvm.amdgcn.interp.p1.f16(float %i, i32 0, i32 2, i1 true, i32 %place)
  %high = call half @llvm.amdgcn.interp.p2.f16(float %high.first, float %j, i32 0, i32 2, i1 true, i32 %place)
  %one = insertelement <2 x half> poison, half %low, i32 0
  %both = insertelement <2 x half> %one, half %high, i32 1
  call void @llvm.amdgcn.exp.compr.v2f16(i32 0, i32 3, <2 x half> %both, <2 x half> poison, i1 true, i1 true)
  ret void
}

define amdgpu_ps void @packed(<2 x i16> %a, <2 x i16> %b) {
  call void @llvm.amdgcn.exp.compr.v2i16(i32 1, i32 12, <2 x i16> %a, <2 x i16> %b, i1 false, i1 false)
  call void @llvm.amdgcn.exp.compr.v2i16(i32 0, i32 15, <2 x i16> %a, <2 x i16> %b, i1 true, i1 true)
  ret void
}
