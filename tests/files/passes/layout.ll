; The switch becomes branches, the two returns become one, and the block that holds it comes last.
; RUN: minigcn -run-pass=layout %s | FileCheck %s
; CHECK:        icmp eq i32 %x, 1
; CHECK-NOT:    ret
; CHECK:        [[RESULT:%.+]] = phi i32
; CHECK-NEXT:   ret i32 [[RESULT]]
; CHECK-NEXT: }
define i32 @f(i32 %x) {
entry:
  switch i32 %x, label %other [ i32 1, label %one ]
one:
  ret i32 10
other:
  ret i32 20
}
