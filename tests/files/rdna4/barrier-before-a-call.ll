; The barrier's answer arrives in SCC although nothing reads it. The wait for it must not come between s_getpc_b64
; and the sums that count on their distance from it.
; RUN: minigcn-run -mcpu=gfx1201 --compare %s
; RUN: minigcn -mcpu=gfx1201 %s | FileCheck %s
; CHECK:      s_barrier_signal_isfirst -1
; CHECK-NEXT: s_wait_kmcnt 0x0
define i32 @callee() noinline {
  ret i32 7
}

define i32 @caller() {
  %first = call i1 @llvm.amdgcn.s.barrier.signal.isfirst(i32 -1)
  %seven = call i32 @callee()
  ret i32 %seven
}
