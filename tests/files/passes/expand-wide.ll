; A division of wide integers becomes a loop, a maximum a select, and a sum stays for the DAG builder.
; RUN: minigcn -run-pass=expand-wide %s | FileCheck %s
; CHECK:     add i256 %a, %b
; CHECK:     select i1 {{.*}}, i256 %sum, i256 %b
; CHECK-NOT: udiv i256
; CHECK:     phi i256
; CHECK-NOT: udiv i256
define i256 @f(i256 %a, i256 %b) {
  %sum = add i256 %a, %b
  %most = call i256 @llvm.umax.i256(i256 %sum, i256 %b)
  %r = udiv i256 %a, %most
  ret i256 %r
}
