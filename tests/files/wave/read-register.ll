; RUN: minigcn-run -mattr=+wavefrontsize64 -verify-machineinstrs --cases %s
; RUN: sed 's/"exec_hi"/"s7"/' %s | not minigcn 2>&1 | FileCheck %s --check-prefix=OTHER
; OTHER: the register 's7'; only m0, exec, flat_scratch and their halves can be named
; RUN: sed 's/"exec_hi"/"exec"/' %s | not minigcn 2>&1 | FileCheck %s --check-prefix=WIDTH
; WIDTH: the register 'exec' has 64 bits

; CASE: @whole: ; exec 0x500000003 -> 0x500000003
define i64 @whole() {
  %r = call i64 @llvm.read_register.i64(metadata !0)
  ret i64 %r
}

; CASE: @halves: ; exec 0x500000003 -> 2
define i32 @halves() {
  %1 = call i32 @llvm.read_register.i32(metadata !1)
  %2 = call i32 @llvm.read_register.i32(metadata !{!"exec_lo"})
  %3 = sub i32 %1, %2
  ret i32 %3
}

!0 = !{!"exec"}
!1 = !{!"exec_hi"}
