; Fixed-point arithmetic rounds down, as llc's does.
; RUN: minigcn-run --quiet --cases -verify-machineinstrs %s
; RUN: minigcn-run --quiet --cases -verify-machineinstrs -O0 -mcpu=gfx900 %s
; RUN: llc -mcpu=gfx1100 -filetype=obj %s -o llc.o && minigcn-run --quiet --cases --code llc.o %s
; What is printed reads back.
; RUN: (minigcn -run-pass=prune-blocks %s; grep '^; CASE' %s) > printed.ll && minigcn-run --quiet --cases printed.ll
target triple = "amdgcn-amd-amdhsa"

; CASE: @smul: [3,3,3,-8], [2,-2,-3,1] -> [3,-3,-5,-4]
define i4 @smul(i4 %a, i4 %b) {
  %r = call i4 @llvm.smul.fix.i4(i4 %a, i4 %b, i32 1)
  ret i4 %r
}

; CASE: @umul_sat: [20,21,22] -> [60,63,63]
define i6 @umul_sat(i6 %a) {
  %r = call i6 @llvm.umul.fix.sat.i6(i6 %a, i6 3, i32 0)
  ret i6 %r
}

; CASE: @smul_sat: [0x300000000,0x7fffffff00000000,0x7fffffff00000000], [-0x80000000,0x200000000,-0x200000000] -> [-0x180000000,0x7fffffffffffffff,0x8000000000000000]
define i64 @smul_sat(i64 %a, i64 %b) {
  %r = call i64 @llvm.smul.fix.sat.i64(i64 %a, i64 %b, i32 32)
  ret i64 %r
}

; CASE: @udiv: <1,3>, <3,4> -> <0x5555,0xc000>
define <2 x i16> @udiv(<2 x i16> %a, <2 x i16> %b) {
  %r = call <2 x i16> @llvm.udiv.fix.v2i16(<2 x i16> %a, <2 x i16> %b, i32 16)
  ret <2 x i16> %r
}

; CASE: @clmul: [3,0x100000007], [3,0x100000005] -> [5,0x20000001b]
define i64 @clmul(i64 %a, i64 %b) {
  %r = call i64 @llvm.clmul.i64(i64 %a, i64 %b)
  ret i64 %r
}

; CASE: @halves: [1.5,65520.0] -> [1.5,inf]
define float @halves(float %x) {
  %bits = call i16 @llvm.convert.to.fp16.f32(float %x)
  %r = call float @llvm.convert.from.fp16.f32(i16 %bits)
  ret float %r
}

; CASE: @sincos: 0.0 -> {0.0~1e-6,1.0~1e-6}
define {float, float} @sincos(float %x) {
  %r = call {float, float} @llvm.sincos.f32(float %x)
  ret {float, float} %r
}
