; Conditions pass into and out of a text in SCC, and exec comes out.
; RUN: for target in gfx1100 gfx900 gfx942; do for level in -O0 -O2; do \
; RUN:   minigcn-run -mcpu=$target $level -verify-machineinstrs --cases %s || exit 1; \
; RUN: done; done
; RUN: sed 's/s,s,{scc}/s,s,{vcc}/' %s | not minigcn 2>&1 | FileCheck %s
; CHECK: unsupported: an i1 in a register

; CASE: @word: 0 -> 5
; CASE: @word: 1 -> 7
define i32 @word(i32 inreg %c) {
  %r = call i32 asm "s_cselect_b32 $0, 7, 5", "=s,{scc}"(i32 %c)
  ret i32 %r
}

; CASE: @bit: 3 -> 5
; CASE: @bit: 4 -> 7
define i32 @bit(i32 inreg %x) {
  %c = icmp eq i32 %x, 4
  %later = add i32 %x, -4
  %r = call i32 asm "s_cselect_b32 $0, 7, 5", "=s,s,{scc}"(i32 %later, i1 %c)
  ret i32 %r
}

; Each trip sets SCC again.
; CASE: @in_loop: 1, 3 -> 6
; CASE: @in_loop: 0, 3 -> 3
define i32 @in_loop(i32 inreg %c, i32 inreg %count) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %more = call i32 asm "s_addc_u32 $0, $1, 1", "=s,s,{scc}"(i32 %sum, i32 %c)
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %count
  br i1 %again, label %loop, label %done
done:
  ret i32 %more
}

; CASE: @out: 3 -> 1
; CASE: @out: 4 -> 0
define i32 @out(i32 inreg %x) {
  %r = call i32 asm "s_cmp_eq_u32 $1, 3", "={scc},s"(i32 %x)
  ret i32 %r
}

; CASE: @active: [1,_,3] -> [5,_,5]
define i32 @active(i32 %x) {
  %r = call i32 asm sideeffect "", "={exec_lo}"()
  ret i32 %r
}
