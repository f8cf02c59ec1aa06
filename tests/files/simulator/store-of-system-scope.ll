; On gfx12 a volatile store must wait for earlier accesses. An atomic store has the same bits, and need not.
; RUN: minigcn-run -mcpu=gfx1201 --compare %s
; RUN: minigcn -mcpu=gfx1201 %s | sed '/global_load_b32/,/global_store/{/s_wait_/d}; s/v_mov_b32_e32 v0/s_wait_loadcnt 0\n&/' > hasty.s
; RUN: not minigcn-run -mcpu=gfx1201 --compare --function volatile_alone --code hasty.s %s 2>&1 | FileCheck %s
; CHECK: makes this store at system scope before its earlier accesses have finished
define void @atomic_then_volatile(ptr addrspace(1) %to, ptr addrspace(1) %from) {
  %x = load i16, ptr addrspace(1) %from
  store atomic i16 8, ptr addrspace(1) %to monotonic, align 2
  store volatile i16 %x, ptr addrspace(1) %to
  ret void
}

define i32 @volatile_alone(ptr addrspace(1) %to, ptr addrspace(1) %from, i32 %value) {
  %x = load i32, ptr addrspace(1) %from
  store volatile i32 %value, ptr addrspace(1) %to
  ret i32 %x
}
