; A library function that is built for any denormal mode, called from code that flushes. Operands and quotients
; are all normal numbers.
; The correctly rounded quotient. LangRef, "denormal-fp-math": with "dynamic" the mode is whatever the caller has set.
; llc switches denormals on round the division's steps and then restores the mode.
; RUN: minigcn-run --cases %s
; CASE: 0x0c2e3721, 0x2a3638e2 -> 0x2174c058
; CASE: 0x0c5e3443, 0x259d8463 -> 0x263490b8
; CASE: 0x0c55b9b9, 0x28163828 -> 0x23b61cdd
; CASE: 0x0c4dabad, 0x2b5e00df -> 0x206d2a84
target triple = "amdgcn-amd-amdhsa"

define internal float @quotient(float %a, float %b) noinline "denormal-fp-math-f32"="dynamic,dynamic" {
  %q = fdiv float %a, %b
  ret float %q
}

define float @f(float %a, float %b) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %q = call float @quotient(float %a, float %b)
  ret float %q
}
