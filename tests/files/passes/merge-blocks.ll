; A chain of jumps becomes one block.
; RUN: minigcn -run-pass=merge-blocks %s | FileCheck %s
; CHECK:      %a = add
; CHECK-NEXT: %b = mul
; CHECK-NEXT: ret i32 %b
define i32 @f(i32 %x) {
entry:
  %a = add i32 %x, 1
  br label %second
second:
  %b = mul i32 %a, %a
  br label %third
third:
  ret i32 %b
}
