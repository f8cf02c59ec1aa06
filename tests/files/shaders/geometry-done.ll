; MSG_GS_DONE waits for vmcnt, as in llc's code. Another message does not.
; RUN: for cpu in gfx900 gfx1030; do for compiler in minigcn llc; do \
; RUN:   $compiler -mcpu=$cpu %s -o - | FileCheck %s || exit 1; \
; RUN: done; done
target triple = "amdgcn-amd-amdpal"

; CHECK:      global_load_dword
; CHECK-NOT:  s_waitcnt vmcnt
; CHECK:      s_sendmsg
; CHECK:      s_waitcnt vmcnt(0)
; CHECK:      s_sendmsg
define amdgpu_gs float @done(ptr addrspace(1) %p, i32 inreg %m0) {
  %value = load float, ptr addrspace(1) %p
  call void @llvm.amdgcn.s.sendmsg(i32 34, i32 %m0)
  call void @llvm.amdgcn.s.sendmsg(i32 3, i32 %m0)
  ret float %value
}
