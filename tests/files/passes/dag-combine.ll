; A multiply and an add that may be contracted become one fma.
; RUN: minigcn -print-before=dag-legalize -filetype=null %s 2>&1 | FileCheck %s
; CHECK:     f32 = fma
; CHECK-NOT: fadd
define float @f(float %a, float %b, float %c) {
  %product = fmul contract float %a, %b
  %sum = fadd contract float %product, %c
  ret float %sum
}
