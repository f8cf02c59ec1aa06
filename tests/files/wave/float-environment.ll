; The numbering of rounding modes and the layout of the environment are llc's, and so is the field that each
; operation obeys.
; RUN: for cpu in gfx1100 gfx900; do \
; RUN:   minigcn-run -mcpu=$cpu -verify-machineinstrs --cases %s && \
; RUN:   llc -mcpu=$cpu -filetype=obj %s -o llc.o && minigcn-run -mcpu=$cpu --cases --code llc.o %s && \
; RUN:   minigcn-run -mcpu=$cpu --compare --code llc.o --function all_fields %s || exit 1; \
; RUN: done
; RUN: sed 's/set.rounding(i32 1)/set.rounding(i32 4)/' %s | not minigcn 2>&1 | FileCheck %s --check-prefix=AWAY
; AWAY: the hardware has no rounding mode 4
; RUN: sed 's/constrained.fmul/constrained.fdiv/' %s | not minigcn 2>&1 | FileCheck %s --check-prefix=DIVISION
; DIVISION: another rounding mode for this constrained operation, which rounds only to nearest
target triple = "amdgcn-amd-amdhsa"

; CASE: @field_of: 0 -> 15
; CASE: @field_of: 2 -> 5
; CASE: @field_of: 8 -> 4
; CASE: @field_of: 13 -> 13
; CASE: @field_of: 19 -> 11
define i32 @field_of(i32 %mode) {
  call void @llvm.set.rounding(i32 %mode)
  %r = call i32 @llvm.amdgcn.s.getreg(i32 6145)
  call void @llvm.set.rounding(i32 1)
  ret i32 %r
}

; CASE: @all_fields: 6 -> 15
define i32 @all_fields(i32 %field) {
  %saved = call i64 @llvm.get.fpenv.i64()
  %uniform = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %field)
  call void @llvm.amdgcn.s.setreg(i32 6145, i32 %uniform)
  %r = call i32 @llvm.get.rounding()
  call void @llvm.set.fpenv.i64(i64 %saved)
  ret i32 %r
}

; CASE: @mode: -> 0x8000f0?0x300
define i32 @mode() {
  call void @llvm.amdgcn.s.setreg(i32 1473, i32 1)
  %r = call i32 @llvm.get.fpmode.i32()
  call void @llvm.amdgcn.s.setreg(i32 1473, i32 0)
  ret i32 %r
}

; CASE: @product_upward: 0x1.004p0, [0x1.004p0,-0x1.004p0] -> [0x1.00cp0,-0x1.008p0]
define half @product_upward(half %a, half %b) strictfp {
  call void @llvm.amdgcn.s.setreg(i32 2177, i32 1) strictfp
  %r = call half @llvm.experimental.constrained.fmul.f16(half %a, half %b, metadata !"round.upward", metadata !"fpexcept.strict") strictfp
  call void @llvm.amdgcn.s.setreg(i32 2177, i32 0) strictfp
  ret half %r
}
