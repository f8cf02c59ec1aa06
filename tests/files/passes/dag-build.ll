; A vector becomes a node for each element, and equal operations share one node.
; RUN: minigcn -print-after=dag-build -filetype=null %s 2>&1 | FileCheck %s
; CHECK:     [[LOW:t[0-9]+]]: i32 = mul
; CHECK:     [[HIGH:t[0-9]+]]: i32 = mul
; CHECK-NOT: mul
; CHECK:     add [[LOW]], [[LOW]]
; CHECK:     add [[HIGH]], [[HIGH]]
define <2 x i32> @f(<2 x i32> %a, <2 x i32> %b) {
  %first = mul <2 x i32> %a, %b
  %second = mul <2 x i32> %a, %b
  %sum = add <2 x i32> %first, %second
  ret <2 x i32> %sum
}
