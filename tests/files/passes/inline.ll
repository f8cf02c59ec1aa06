; Only an alwaysinline callee is copied in.
; RUN: minigcn -run-pass=inline %s | FileCheck %s
; CHECK-LABEL: define i32 @f
; CHECK-NOT:   @twice
; CHECK-DAG:   %sum = add i32 %a, %a
; CHECK-DAG:   call i32 @plain(i32 %sum)
define internal i32 @twice(i32 %x) alwaysinline {
  %sum = add i32 %x, %x
  ret i32 %sum
}

define i32 @plain(i32 %x) {
  ret i32 %x
}

define i32 @f(i32 %a) {
  %b = call i32 @twice(i32 %a)
  %c = call i32 @plain(i32 %b)
  ret i32 %c
}
