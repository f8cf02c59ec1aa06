; A remainder of floats becomes a loop.
; RUN: minigcn -run-pass=expand-remainders %s | FileCheck %s
; CHECK-NOT: = frem
; CHECK:     phi float
; CHECK-NOT: = frem
define float @remainder(float %a, float %b) {
  %r = frem float %a, %b
  ret float %r
}
