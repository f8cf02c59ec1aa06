; What cannot affect the code is dropped, and nothing else changes: not even dead code.
; RUN: minigcn -run-pass=parse %s | FileCheck %s
; CHECK:      define i32 @f(i32 %x) {
; CHECK:        %dead = mul i32 %x, 3{{$}}
; CHECK-NEXT:   ret i32 %x
define i32 @f(i32 noundef %x) nounwind {
  %dead = mul i32 %x, 3, !annotation !0
  ret i32 %x
}
!0 = !{!"note"}
