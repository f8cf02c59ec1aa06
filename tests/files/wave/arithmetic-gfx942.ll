; What only gfx942 has.
; RUN: for cpu in gfx942; do \
; RUN:   minigcn-run -mcpu=$cpu -verify-machineinstrs --cases %s && minigcn-run -mcpu=$cpu --compare %s && \
; RUN:   llc -mcpu=$cpu -filetype=obj %s -o llc.o && minigcn-run -mcpu=$cpu --compare --code llc.o %s || exit 1; \
; RUN: done
target triple = "amdgcn-amd-amdhsa"

; CASE: @udot2: <65535,2>, <2,3>, 1 -> 131077
define i32 @udot2(<2 x i16> %a, <2 x i16> %b, i32 %c) {
  %r = call i32 @llvm.amdgcn.udot2(<2 x i16> %a, <2 x i16> %b, i32 %c, i1 false)
  ret i32 %r
}

; CASE: @sdot2: <-1,2>, <2,3>, [1,0x7ffffffe] -> [5,0x7fffffff]
define i32 @sdot2(<2 x i16> %a, <2 x i16> %b, i32 %c) {
  %r = call i32 @llvm.amdgcn.sdot2(<2 x i16> %a, <2 x i16> %b, i32 %c, i1 true)
  ret i32 %r
}

; CASE: @inverse_ballot_i64: 5; exec 0xf -> [1,0,1,0]
define i1 @inverse_ballot_i64(i64 %a) {
  %r = call i1 @llvm.amdgcn.inverse.ballot.i64(i64 %a)
  ret i1 %r
}
