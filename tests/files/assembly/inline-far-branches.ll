; A far branch changes SCC. That is harmless unless the text reads SCC after the label.
; RUN: minigcn-run -amdgpu-s-branch-bits=4 -verify-machineinstrs --cases %s
; RUN: sed 's/3: s_cmp_eq_u32 0, 0/3:/' %s > reads-scc.ll
; RUN: minigcn-run -verify-machineinstrs --cases reads-scc.ll
; RUN: not minigcn -amdgpu-s-branch-bits=4 reads-scc.ll 2>&1 | FileCheck %s
; CHECK: :[[@LINE+4]]:{{[0-9]+}}: error: unsupported: a branch beyond 128 KB to code that reads SCC

; CASE: @f: 5 -> 5
define i32 @f(i32 %x) {
  %r = call i32 asm "s_cmp_eq_u32 0, 0\0As_cbranch_scc1 2f\0A.rept 20\0Av_not_b32 $0, $0\0A.endr\0A2: v_nop\0A3: s_cmp_eq_u32 0, 0\0As_cbranch_scc1 4f\0Av_mov_b32 $0, 0\0A4:", "=v,0"(i32 %x)
  ret i32 %r
}
