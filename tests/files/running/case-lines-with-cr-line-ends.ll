; CASE lines are found whatever ends a line.
; RUN: minigcn-run --cases %s | grep -x '2 passed, 0 failed'
; RUN: tr '\n' '\r' < %s > cr.ll && minigcn-run --cases cr.ll > log || cat log; grep -x '2 passed, 0 failed' log
; CASE: 1 -> 2
; CASE: 5 -> 6
target triple = "amdgcn-amd-amdhsa"

define i32 @f(i32 %x) {
  %r = add i32 %x, 1
  ret i32 %r
}
