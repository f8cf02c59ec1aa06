; llvm.fptrunc.round rounds as it is told, at both ends of the range too.
; RUN: minigcn-run --quiet --cases -verify-machineinstrs %s
; RUN: minigcn-run --quiet --cases -verify-machineinstrs -O0 -mcpu=gfx900 %s
; What is printed reads back.
; RUN: (minigcn -run-pass=prune-blocks %s; grep '^; CASE' %s) > printed.ll && minigcn-run --quiet --cases printed.ll
target triple = "amdgcn-amd-amdhsa"

; CASE: @upward: [1.0,1.0001,-1.0001,1e-30,-1e-30,1e9,-1e9,-inf] -> [0x3c00,0x3c01,0xbc00,0x1,0x8000,0x7c00,0xfbff,0xfc00]
define half @upward(float %x) {
  %r = call half @llvm.fptrunc.round.f16.f32(float %x, metadata !"round.upward")
  ret half %r
}

; CASE: @downward: [1.00000001,-1.00000001,1e300,-1e-300] -> [0x3f800000,0xbf800001,0x7f7fffff,0x80000001]
define float @downward(double %x) {
  %r = call float @llvm.fptrunc.round.f32.f64(double %x, metadata !"round.downward")
  ret float %r
}

; CASE: @toward_zero: [1.9999,-1e9,nan] -> [0x3fff,0xfbff,nan]
define half @toward_zero(float %x) {
  %r = call half @llvm.fptrunc.round.f16.f32(float %x, metadata !"round.towardzero")
  ret half %r
}
