; Each byte and each half of a word of 8-bit floats is unpacked from its own place.
; RUN: minigcn-run -mcpu=gfx1201 -verify-machineinstrs --cases %s
; RUN: minigcn -mcpu=gfx1201 %s | llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx1201 -filetype=null
; RUN: llc -mcpu=gfx1201 -filetype=obj %s -o llc.o && minigcn-run -mcpu=gfx1201 --cases --code llc.o %s
target triple = "amdgcn-amd-amdhsa"

; CASE: @bytes: 0x48444038 -> <1.0,2.0,3.0,4.0>
define <4 x float> @bytes(i32 %word) {
  %a = call float @llvm.amdgcn.cvt.f32.fp8(i32 %word, i32 0)
  %b = call float @llvm.amdgcn.cvt.f32.fp8(i32 %word, i32 1)
  %c = call float @llvm.amdgcn.cvt.f32.fp8(i32 %word, i32 2)
  %d = call float @llvm.amdgcn.cvt.f32.fp8(i32 %word, i32 3)
  %one = insertelement <4 x float> poison, float %a, i32 0
  %two = insertelement <4 x float> %one, float %b, i32 1
  %three = insertelement <4 x float> %two, float %c, i32 2
  %r = insertelement <4 x float> %three, float %d, i32 3
  ret <4 x float> %r
}

; CASE: @halves: 0x4442403c -> <1.0,2.0,3.0,4.0>
define <4 x float> @halves(i32 %word) {
  %low = call <2 x float> @llvm.amdgcn.cvt.pk.f32.bf8(i32 %word, i1 false)
  %high = call <2 x float> @llvm.amdgcn.cvt.pk.f32.bf8(i32 %word, i1 true)
  %r = shufflevector <2 x float> %low, <2 x float> %high, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  ret <4 x float> %r
}
