; A copy of unknown length becomes a loop over 16 bytes at a time, and one over the bytes that are left.
; RUN: minigcn -run-pass=expand-transfers %s | FileCheck %s
; CHECK-NOT: call
; CHECK:     phi i64
; CHECK:     @llvm.memcpy{{.*}}, i64 16, i1 false)
; CHECK:     phi i64
; CHECK:     @llvm.memcpy{{.*}}, i64 1, i1 false)
; CHECK-NOT: call
define void @copy(ptr addrspace(1) %to, ptr addrspace(1) %from, i32 %n) {
  call void @llvm.memcpy.p1.p1.i32(ptr addrspace(1) %to, ptr addrspace(1) %from, i32 %n, i1 false)
  ret void
}
