; The side of a constant branch that is never taken goes, and so does the phi that is left with one value.
; RUN: minigcn -run-pass=prune-blocks %s | FileCheck %s
; CHECK:      br label %done
; CHECK-NEXT: done:
; CHECK-NEXT:   ret i32 %x
define i32 @f(i32 %x) {
entry:
  br i1 true, label %done, label %never
never:
  br label %done
done:
  %y = phi i32 [ %x, %entry ], [ 0, %never ]
  ret i32 %y
}
