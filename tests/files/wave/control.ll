; Each of these is one instruction, which stays in its place. m0 gets its value first.
; RUN: for cpu in gfx1100 gfx900 gfx942; do \
; RUN:   minigcn -mcpu=$cpu -verify-machineinstrs %s -o out.s && FileCheck %s --check-prefixes=CHECK,$cpu < out.s && \
; RUN:   llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=$cpu -filetype=obj out.s -o theirs.o && \
; RUN:   minigcn -mcpu=$cpu -filetype=obj %s -o ours.o && \
; RUN:   cmp <(llvm-objcopy -O binary -j .text theirs.o -) <(llvm-objcopy -O binary -j .text ours.o -) && \
; RUN:   minigcn -mcpu=$cpu -stop-after=regalloc %s -o out.mir && minigcn -start-after=regalloc out.mir | cmp - out.s && \
; RUN:   minigcn-run -mcpu=$cpu --cases %s || exit 1; \
; RUN: done
; RUN: sed 's/s.sleep(i32 2)/s.sleep(i32 65536)/' %s | not minigcn 2>&1 | FileCheck %s --check-prefix=WIDE
; WIDE: argument 1 of llvm.amdgcn.s.sleep must fit in 16 bits

; CHECK-LABEL: control:
; CHECK: s_sleep 2
; CHECK-NEXT: s_setprio 3
; CHECK-NEXT: s_nop 4
; CHECK-NEXT: s_dcache_inv
; CHECK: s_mov_b32 m0, s
; gfx900-NEXT: s_nop 0
; gfx942-NEXT: s_nop 0
; CHECK-NEXT: s_sendmsg sendmsg(MSG_INTERRUPT)
; CHECK: s_mov_b32 m0, 5
; CHECK: s_ttracedata
; CASE: @control: [3,4] -> void
define void @control(i32 %x) {
  call void @llvm.amdgcn.s.sleep(i32 2)
  call void @llvm.amdgcn.s.setprio(i16 3)
  call void @llvm.amdgcn.s.nop(i16 4)
  call void @llvm.amdgcn.s.dcache.inv()
  call void @llvm.amdgcn.s.sendmsg(i32 1, i32 %x)
  call void @llvm.amdgcn.s.ttracedata(i32 5)
  ret void
}

; Two readings of a clock are two instructions, and time passes between them.
; CHECK-LABEL: time_passes:
; gfx1100-COUNT-2: s_sendmsg_rtn_b64
; gfx900-COUNT-2: s_memrealtime
; gfx942-COUNT-2: s_memrealtime
; CASE: @time_passes: -> 1
define i1 @time_passes() {
  %start = call i64 @llvm.readsteadycounter()
  %end = call i64 @llvm.readsteadycounter()
  %later = icmp ugt i64 %end, %start
  ret i1 %later
}

; CHECK-LABEL: cycles:
; gfx1100: s_getreg_b32 s{{[0-9]+}}, hwreg({{29|HW_REG_SHADER_CYCLES}}, 0, 20)
; gfx900: s_memtime
; gfx942: s_memtime
define i64 @cycles() {
  %r = call i64 @llvm.readcyclecounter()
  ret i64 %r
}
