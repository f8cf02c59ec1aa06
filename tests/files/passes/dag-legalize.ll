; The hardware cannot divide, so a reciprocal takes the place of the division.
; RUN: minigcn -print-after=dag-legalize -filetype=null %s 2>&1 | FileCheck %s
; CHECK:     After dag-legalize
; CHECK-NOT: udiv
; CHECK:     rcp
; CHECK-NOT: udiv
define i32 @f(i32 %a, i32 %b) {
  %quotient = udiv i32 %a, %b
  ret i32 %quotient
}
