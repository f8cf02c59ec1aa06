; Each fill weighs as much as 65 instructions. So 30 of them stay in one block, and 40 are cut.
; RUN: awk '{ for (i = /^  call/ ? 40 : 1; i > 0; i--) print }' %s > long.ll
; RUN: minigcn -run-pass=cut-long-blocks long.ll | FileCheck %s
; RUN: awk '{ for (i = /^  call/ ? 30 : 1; i > 0; i--) print }' %s | minigcn -run-pass=cut-long-blocks -o short.ll
; RUN: not grep 'br label' short.ll
; CHECK-COUNT-8:  call void @llvm.memset
; CHECK-NEXT:     br label
; CHECK-COUNT-32: call void @llvm.memset
; CHECK-NEXT:     ret void
define void @f(ptr addrspace(1) %p) {
  call void @llvm.memset.p1.i32(ptr addrspace(1) align 4 %p, i8 0, i32 256, i1 false)
  ret void
}
