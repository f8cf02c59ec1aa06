; The results are normal here, but the residuals of a division or a root are denormal. The values are the
; correctly rounded ones.
; RUN: for cpu in gfx1100 gfx900 gfx942; do minigcn-run -mcpu=$cpu -verify-machineinstrs --cases %s; done
; CASE: @quotient: 0x036260ca670e7bdc, 0x20b7311d8af1ca20 -> 0x22995ba517ca98ae
; CASE: @quotient: 0x03607355ac4aef4e, 0x20b0741c7bc960da -> 0x229ffe7d56fccb61
; CASE: @quotient: 0x036405373fbff066, 0x20b8e73ca5d82919 -> 0x2299b9c211974f6e
; CASE: @kernel: f64[0], 0x03602a6ce3169018, 0x20b3e2434f7cca44 -> f64[0x229a0429b48e0c4f]
; CASE: @kernel: f64[0], 0x0361e3a7c1636737, 0x20b2b9c0145651fe -> f64[0x229e922282e6b0df]
; CASE: @root: 0x00000001 -> 0x1a3504f3
; CASE: @root: 0x10d25b97 -> 0x28241740
; CASE: @root: 0x1000cf09 -> 0x27b5971e
target triple = "amdgcn-amd-amdhsa"

define double @quotient(double %a, double %b) "denormal-fp-math"="preserve-sign" {
  %q = fdiv double %a, %b
  ret double %q
}

define amdgpu_kernel void @kernel(ptr addrspace(1) %out, double %a, double %b) "denormal-fp-math"="preserve-sign,ieee" {
  %q = fdiv double %a, %b
  store double %q, ptr addrspace(1) %out
  ret void
}

define float @root(float %x) "denormal-fp-math"="preserve-sign,ieee" {
  %r = call float @llvm.sqrt.f32(float %x)
  ret float %r
}
