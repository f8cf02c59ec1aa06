; The reciprocal of a divisor that does not change is worked out once, before the loop.
; RUN: minigcn -stop-after=isel %s | FileCheck %s
; CHECK:     V_RCP
; CHECK:     PHI
; CHECK-NOT: V_RCP
define amdgpu_cs void @f(ptr addrspace(1) %p, i32 %divisor, i32 inreg %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %quotient = udiv i32 %i, %divisor
  store volatile i32 %quotient, ptr addrspace(1) %p
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
