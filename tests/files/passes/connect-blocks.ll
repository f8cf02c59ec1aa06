; A PHI reads only registers, so its constant input is moved into one before that block's branch.
; RUN: minigcn -stop-after=connect-blocks %s | FileCheck %s
; CHECK: after: connect-blocks
; CHECK: [[CONSTANT:%[0-9]+]]:{{.*}} 42
; CHECK: S_CBRANCH
; CHECK: PHI [[CONSTANT]], %bb.0, %{{[0-9]+}}, %bb.1
define amdgpu_ps i32 @f(i32 inreg %x) {
entry:
  %c = icmp eq i32 %x, 7
  br i1 %c, label %then, label %done
then:
  %square = mul i32 %x, %x
  br label %done
done:
  %y = phi i32 [ 42, %entry ], [ %square, %then ]
  ret i32 %y
}
