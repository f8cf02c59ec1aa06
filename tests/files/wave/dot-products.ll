; Dot products of nibbles, which gfx11 and gfx942 do with different instructions.
; RUN: for cpu in gfx1100 gfx942; do \
; RUN:   minigcn-run -mcpu=$cpu -verify-machineinstrs --cases %s && minigcn-run -mcpu=$cpu --compare %s && \
; RUN:   llc -mcpu=$cpu -filetype=obj %s -o llc.o && minigcn-run -mcpu=$cpu --compare --code llc.o %s || exit 1; \
; RUN: done
target triple = "amdgcn-amd-amdhsa"

; CASE: @udot8: 0xf1, 0xf2, [100,-5] -> [327,-1]
define i32 @udot8(i32 %a, i32 %b, i32 %c) {
  %r = call i32 @llvm.amdgcn.udot8(i32 %a, i32 %b, i32 %c, i1 true)
  ret i32 %r
}

; CASE: @sdot8: 0xf1, 0x72, 100 -> 95
define i32 @sdot8(i32 %a, i32 %b, i32 %c) {
  %r = call i32 @llvm.amdgcn.sdot8(i32 %a, i32 %b, i32 %c, i1 false)
  ret i32 %r
}
