; A masked load becomes a branch round each element, and a query takes its dead branch with it, even at -O0.
; RUN: minigcn -O0 -run-pass=expand-intrinsics %s | FileCheck %s --implicit-check-not=call
; CHECK: br i1
; CHECK: load i32, ptr {{.*}}, align 8
; CHECK: br i1
; CHECK: load i32, ptr {{.*}}, align 4
define <2 x i32> @f(ptr %p, <2 x i1> %mask, i32 %x) {
  %known = call i1 @llvm.is.constant.i32(i32 %x)
  %word = zext i1 %known to i32
  %test = icmp ne i32 %word, 0
  br i1 %test, label %constant, label %variable
constant:
  call void @llvm.trap()
  br label %variable
variable:
  %r = call <2 x i32> @llvm.masked.load.v2i32.p0(ptr align 8 %p, <2 x i1> %mask, <2 x i32> poison)
  ret <2 x i32> %r
}
