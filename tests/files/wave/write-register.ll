; m0 and flat_scratch are written and read by moves. A write of exec is refused.
; RUN: for level in 0 2; do minigcn-run -O$level -mcpu=gfx900 -verify-machineinstrs --cases %s || exit 1; done
; RUN: sed '/^; CASE: @scratch/,/^}/d' %s > m0.ll
; RUN: for cpu in gfx1100 gfx942; do minigcn-run -mcpu=$cpu -verify-machineinstrs --cases m0.ll || exit 1; done
; RUN: minigcn -stop-after=parse %s | llvm-as -o /dev/null
; RUN: not minigcn -mcpu=gfx1100 %s 2>&1 | FileCheck %s --check-prefix=ABSENT
; RUN: sed 's/"m0"/"exec_lo"/' %s | not minigcn 2>&1 | FileCheck %s --check-prefix=EXEC
; EXEC: unsupported: writing 'exec_lo', by which the compiler routes lanes
; RUN: sed 's/"m0"/"flat_scratch"/' %s | not minigcn 2>&1 | FileCheck %s --check-prefix=WIDTH
; WIDTH: the register 'flat_scratch' has 64 bits
target triple = "amdgcn-amd-amdhsa"

; CASE: @m0: 41 -> 42
define i32 @m0(i32 %x) {
  %sum = add i32 %x, 1
  call void @llvm.write_register.i32(metadata !0, i32 %sum)
  %r = call i32 @llvm.read_register.i32(metadata !0)
  ret i32 %r
}

; CASE: @scratch: 0x500000003 -> 5
define i32 @scratch(i64 %x) {
; ABSENT: :[[@LINE+1]]:{{[0-9]+}}: error:
  %old = call i64 @llvm.read_register.i64(metadata !1)
  call void @llvm.write_register.i64(metadata !1, i64 %x)
  %r = call i32 @llvm.read_register.i32(metadata !{!"flat_scratch_hi"})
  call void @llvm.write_register.i64(metadata !1, i64 %old)
  ret i32 %r
}

!0 = !{!"m0"}
!1 = !{!"flat_scratch"}
