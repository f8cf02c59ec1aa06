; The hardware's own arithmetic that every processor has, against worked values and against llc's code.
; RUN: for cpu in gfx1100 gfx900 gfx942; do \
; RUN:   minigcn-run -mcpu=$cpu -verify-machineinstrs --cases %s && minigcn-run -mcpu=$cpu --compare %s && \
; RUN:   llc -mcpu=$cpu -filetype=obj %s -o llc.o && minigcn-run -mcpu=$cpu --compare --code llc.o %s || exit 1; \
; RUN: done
target triple = "amdgcn-amd-amdhsa"

; CASE: @sad_u8: 0x01ff0005, 0x03000002, 10 -> 270
define i32 @sad_u8(i32 %a, i32 %b, i32 %c) {
  %r = call i32 @llvm.amdgcn.sad.u8(i32 %a, i32 %b, i32 %c)
  ret i32 %r
}

; CASE: @sad_hi_u8: 0x01ff0005, 0x03000002, 10 -> 0x104000a
define i32 @sad_hi_u8(i32 %a, i32 %b, i32 %c) {
  %r = call i32 @llvm.amdgcn.sad.hi.u8(i32 %a, i32 %b, i32 %c)
  ret i32 %r
}

; CASE: @sad_u16: 0x00010100, 0x00030001, 10 -> 267
define i32 @sad_u16(i32 %a, i32 %b, i32 %c) {
  %r = call i32 @llvm.amdgcn.sad.u16(i32 %a, i32 %b, i32 %c)
  ret i32 %r
}

; CASE: @msad_u8: 0x01ff0005, 0x03000002, 10 -> 15
define i32 @msad_u8(i32 %a, i32 %b, i32 %c) {
  %r = call i32 @llvm.amdgcn.msad.u8(i32 %a, i32 %b, i32 %c)
  ret i32 %r
}

; CASE: @qsad_pk_u16_u8: 0x0807060504030201, 0x00010101, 0x000400030002ffff -> 0x00170012000d0006
define i64 @qsad_pk_u16_u8(i64 %a, i32 %b, i64 %c) {
  %r = call i64 @llvm.amdgcn.qsad.pk.u16.u8(i64 %a, i32 %b, i64 %c)
  ret i64 %r
}

; CASE: @mqsad_pk_u16_u8: 0x0807060504030201, 0x00010101, 0 -> 0x000c000900060003
define i64 @mqsad_pk_u16_u8(i64 %a, i32 %b, i64 %c) {
  %r = call i64 @llvm.amdgcn.mqsad.pk.u16.u8(i64 %a, i32 %b, i64 %c)
  ret i64 %r
}

; CASE: @mqsad_u32_u8: 0x0807060504030201, 0x00010101, <65535,0,0,1> -> <65538,6,9,13>
define <4 x i32> @mqsad_u32_u8(i64 %a, i32 %b, <4 x i32> %c) {
  %r = call <4 x i32> @llvm.amdgcn.mqsad.u32.u8(i64 %a, i32 %b, <4 x i32> %c)
  ret <4 x i32> %r
}

; CASE: @lerp: 0xff000101, 0xff000202, 0x01000100 -> 0xff000201
define i32 @lerp(i32 %a, i32 %b, i32 %c) {
  %r = call i32 @llvm.amdgcn.lerp(i32 %a, i32 %b, i32 %c)
  ret i32 %r
}

; CASE: @sffbh_i32: [0,-1,1,-2,0x40000000] -> [-1,-1,31,31,1]
define i32 @sffbh_i32(i32 %a) {
  %r = call i32 @llvm.amdgcn.sffbh.i32(i32 %a)
  ret i32 %r
}

; CASE: @cvt_pk_i16: -40000, 40000 -> <-32768,32767>
define <2 x i16> @cvt_pk_i16(i32 %a, i32 %b) {
  %r = call <2 x i16> @llvm.amdgcn.cvt.pk.i16(i32 %a, i32 %b)
  ret <2 x i16> %r
}

; CASE: @cvt_pk_u16: -1, 40000 -> <65535,40000>
define <2 x i16> @cvt_pk_u16(i32 %a, i32 %b) {
  %r = call <2 x i16> @llvm.amdgcn.cvt.pk.u16(i32 %a, i32 %b)
  ret <2 x i16> %r
}

; CASE: @cvt_pknorm_i16: -2.0, 0.25 -> <-32767,8192>
; CASE: @cvt_pknorm_i16: nan, 1.0 -> <0,32767>
define <2 x i16> @cvt_pknorm_i16(float %a, float %b) {
  %r = call <2 x i16> @llvm.amdgcn.cvt.pknorm.i16(float %a, float %b)
  ret <2 x i16> %r
}

; CASE: @cvt_pknorm_u16: -2.0, 0.25 -> <0,16384>
define <2 x i16> @cvt_pknorm_u16(float %a, float %b) {
  %r = call <2 x i16> @llvm.amdgcn.cvt.pknorm.u16(float %a, float %b)
  ret <2 x i16> %r
}

; CASE: @cvt_pk_u8_f32: [7.0,300.0,-1.0], 5, 0x11223344 -> [0x11220744,0x1122ff44,0x11220044]
define i32 @cvt_pk_u8_f32(float %a, i32 %b, i32 %c) {
  %r = call i32 @llvm.amdgcn.cvt.pk.u8.f32(float %a, i32 %b, i32 %c)
  ret i32 %r
}

; CASE: @cvt_off_f32_i4: [1,8,0x1f] -> [0.0625,-0.5,-0.0625]
define float @cvt_off_f32_i4(i32 %a) {
  %r = call float @llvm.amdgcn.cvt.off.f32.i4(i32 %a)
  ret float %r
}

; CASE: @cubeid: [-3.0,1.0,2.0], 2.0, [1.0,1.0,-2.0] -> [1.0,2.0,5.0]
define float @cubeid(float %a, float %b, float %c) {
  %r = call float @llvm.amdgcn.cubeid(float %a, float %b, float %c)
  ret float %r
}

; CASE: @cubesc: [-3.0,1.0,2.0], 2.0, [1.5,1.5,-2.0] -> [1.5,1.0,-2.0]
define float @cubesc(float %a, float %b, float %c) {
  %r = call float @llvm.amdgcn.cubesc(float %a, float %b, float %c)
  ret float %r
}

; CASE: @cubetc: [-3.0,1.0,2.0], 2.0, [1.5,1.5,-2.0] -> [-2.0,1.5,-2.0]
define float @cubetc(float %a, float %b, float %c) {
  %r = call float @llvm.amdgcn.cubetc(float %a, float %b, float %c)
  ret float %r
}

; CASE: @cubema: [-3.0,1.0,2.0], 2.0, [1.5,1.5,-2.0] -> [-6.0,4.0,-4.0]
define float @cubema(float %a, float %b, float %c) {
  %r = call float @llvm.amdgcn.cubema(float %a, float %b, float %c)
  ret float %r
}

; CASE: @fmul_legacy: [0.0,inf,3.0], [nan,-0.0,2.0] -> [0.0,0.0,6.0]
define float @fmul_legacy(float %a, float %b) {
  %r = call float @llvm.amdgcn.fmul.legacy(float %a, float %b)
  ret float %r
}

; CASE: @fdiv_fast: [6.0,0x1p127], [2.0,0x1p127] -> [3.0,1.0]
define float @fdiv_fast(float %a, float %b) {
  %r = call float @llvm.amdgcn.fdiv.fast(float %a, float %b)
  ret float %r
}

; CASE: @rsq_clamp_f32: [0.0,-0.0,4.0] -> [0x1.fffffep127,-0x1.fffffep127,0.5]
define float @rsq_clamp_f32(float %a) {
  %r = call float @llvm.amdgcn.rsq.clamp.f32(float %a)
  ret float %r
}

; CASE: @s_wqm_i32: 0x10000208 -> 0xf0000f0f
define i32 @s_wqm_i32(i32 %a) {
  %r = call i32 @llvm.amdgcn.s.wqm.i32(i32 %a)
  ret i32 %r
}

; CASE: @s_quadmask_i64: 0x1000000000000208 -> 0x8005
define i64 @s_quadmask_i64(i64 %a) {
  %r = call i64 @llvm.amdgcn.s.quadmask.i64(i64 %a)
  ret i64 %r
}

; CASE: @s_bitreplicate: 0x80000005 -> 0xc000000000000033
define i64 @s_bitreplicate(i32 %a) {
  %r = call i64 @llvm.amdgcn.s.bitreplicate(i32 %a)
  ret i64 %r
}

; CASE: @mov_dpp_i32: [1,2,3,4] -> [4,3,2,1]
define i32 @mov_dpp_i32(i32 %a) {
  %r = call i32 @llvm.amdgcn.mov.dpp.i32(i32 %a, i32 27, i32 15, i32 15, i1 true)
  ret i32 %r
}
