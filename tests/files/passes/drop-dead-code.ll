; A phi and a sum that only feed each other go. A volatile load stays, though nothing reads it.
; RUN: minigcn -run-pass=drop-dead-code %s | FileCheck %s
; CHECK:      loop:
; CHECK-NEXT:   %v = load volatile
; CHECK-NEXT:   br i1 %c
define void @f(ptr addrspace(1) %p, i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %v = load volatile i32, ptr addrspace(1) %p
  br i1 %c, label %loop, label %done
done:
  ret void
}
