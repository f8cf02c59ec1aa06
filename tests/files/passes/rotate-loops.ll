; The test moves to the bottom, but only where the first trip is certain.
; RUN: minigcn -run-pass=rotate-loops %s | FileCheck %s
; CHECK-LABEL: @certain
; CHECK:       %next = add i32 %i, 1
; CHECK-NEXT:  [[MORE:%.+]] = icmp slt i32 %next, 4
; CHECK-NEXT:  br i1 [[MORE]], label %test, label %done
; CHECK-LABEL: @uncertain
; CHECK:       %next = add i32 %i, 1
; CHECK-NEXT:  br label %test
define void @certain(ptr addrspace(1) %p, i32 %n) {
entry:
  br label %test
test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, 4
  br i1 %more, label %body, label %done
body:
  store volatile i32 %i, ptr addrspace(1) %p
  %next = add i32 %i, 1
  br label %test
done:
  ret void
}

define void @uncertain(ptr addrspace(1) %p, i32 %n) {
entry:
  br label %test
test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  store volatile i32 %i, ptr addrspace(1) %p
  %next = add i32 %i, 1
  br label %test
done:
  ret void
}
