; An internal function goes once all its calls have been inlined.
; RUN: minigcn -run-pass=drop-functions %s | FileCheck %s
; CHECK-NOT: define {{.*}}@twice
; CHECK:     define i32 @f
; CHECK-NOT: define
define internal i32 @twice(i32 %x) alwaysinline {
  %sum = add i32 %x, %x
  ret i32 %sum
}

define i32 @f(i32 %a) {
  %b = call i32 @twice(i32 %a)
  ret i32 %b
}
