; LLVM still reads ctlz and cttz with one argument, and memory intrinsics with an argument for the alignment.
; RUN: llvm-as %s -o /dev/null
; RUN: minigcn -stop-after=parse %s | FileCheck %s
declare i32 @llvm.ctlz.i32(i32)
declare i32 @llvm.cttz.i32(i32)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i32, i1)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i32, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i32, i1)

define void @f(i32 %x, ptr %p, ptr %q) {
; CHECK: @llvm.ctlz(i32 %x, i1 false)
  %a = call i32 @llvm.ctlz.i32(i32 %x)
; CHECK: @llvm.cttz(i32 %x, i1 false)
  %b = call i32 @llvm.cttz.i32(i32 %x)
; CHECK: @llvm.memcpy(ptr align 4 %p, ptr align 4 %q, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 8, i32 4, i1 false)
; The same text with another alignment.
; CHECK: @llvm.memcpy(ptr align 1 %p, ptr align 1 %q, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 8, i32 1, i1 false)
; CHECK: @llvm.memmove(ptr align 1 %p, ptr align 1 %q, i64 8, i1 true)
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 8, i32 0, i1 true)
; CHECK: @llvm.memset(ptr align 2 %p, i8 7, i64 8, i1 false)
  call void @llvm.memset.p0.i64(ptr %p, i8 7, i64 8, i32 2, i1 false)
  ret void
}
