; Inlining makes an argument constant, and the sum of two constants is folded.
; RUN: minigcn -run-pass=fold %s | FileCheck %s
; CHECK-LABEL: define i32 @f
; CHECK:       ret i32 42
define internal i32 @twice(i32 %x) alwaysinline {
  %sum = add i32 %x, %x
  ret i32 %sum
}

define i32 @f() {
  %b = call i32 @twice(i32 21)
  ret i32 %b
}
