; The host refuses what it does not serve, and says what a request has got wrong.
; RUN: cat %s %S/inputs/client.ll > k.ll
; RUN: for only in --only=interpreter --only=simulator; do \
; RUN:   { minigcn-run $only k.ll 1 0 2>&1 || echo status $?; } | FileCheck %s --check-prefix=SERVICE || exit 1; \
; RUN:   not minigcn-run $only k.ll 2 0x700 2>&1 | FileCheck %s --check-prefix=MESSAGE || exit 1; \
; RUN:   not minigcn-run $only k.ll 3 0 2>&1 | FileCheck %s --check-prefix=EMPTY || exit 1; \
; RUN: done
; SERVICE:      a hostcall asks for service 1; there are only printf (2) and device memory (3)
; SERVICE-NEXT: status 77
; MESSAGE:      a hostcall continues message 7, which is not open
; EMPTY:        a hostcall asks for a block of no size
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(i32 %service, i64 %word) {
  %words = insertelement <8 x i64> zeroinitializer, i64 %word, i32 0
  call i64 @hostcall(i32 %service, <8 x i64> %words)
  ret void
}
