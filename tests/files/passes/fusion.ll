; Two adds become one instruction.
; RUN: minigcn -stop-after=isel %s | FileCheck %s
; CHECK-NOT: V_ADD_
; CHECK:     V_ADD3_U32
define i32 @f(i32 %a, i32 %b, i32 %c) {
  %ab = add i32 %a, %b
  %abc = add i32 %ab, %c
  ret i32 %abc
}
