; Work-group ids come from ttmp registers, in callees too, and a barrier has two steps.
; RUN: minigcn -mcpu=gfx1201 %s | FileCheck %s
; RUN: for size in 32 64; do \
; RUN:   minigcn-run -mcpu=gfx1201 -mattr=+wavefrontsize$size -verify-machineinstrs --cases %s || exit 1; \
; RUN: done
; RUN: llc -mcpu=gfx1201 -filetype=obj %s -o llc.o && minigcn-run -mcpu=gfx1201 --cases --code llc.o %s
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: {{^}}place:
; CHECK-DAG: ttmp9
; CHECK-DAG: s_and_b32 {{.*}}ttmp7, 0xffff
; CHECK-DAG: s_lshr_b32 {{.*}}ttmp7, 16
define internal i32 @place() noinline {
  %x = call i32 @llvm.amdgcn.workgroup.id.x()
  %y = call i32 @llvm.amdgcn.workgroup.id.y()
  %z = call i32 @llvm.amdgcn.workgroup.id.z()
  %row = mul i32 %y, 10
  %plane = mul i32 %z, 100
  %in_plane = add i32 %x, %row
  %r = add i32 %in_plane, %plane
  ret i32 %r
}

; CASE: @sum_of_places: i32[0]; group 1; grid 2x2x2 -> void; at %out i32[444]
define amdgpu_kernel void @sum_of_places(ptr addrspace(1) %out) {
  %place = call i32 @place()
  atomicrmw add ptr addrspace(1) %out, i32 %place monotonic
  ret void
}

; CHECK-LABEL: {{^}}sum_of_waves:
; CHECK: s_bfe_u32 {{.*}}ttmp8, 0x50019
; CHECK: s_barrier_signal -1
; CHECK: s_barrier_wait -1
; CASE: @sum_of_waves: i32[0]; group 32; grid 32 -> void; at %out i32[32]
define amdgpu_kernel void @sum_of_waves(ptr addrspace(1) %out) {
  %wave = call i32 @llvm.amdgcn.wave.id()
  %number = add i32 %wave, 1
  call void @llvm.amdgcn.s.barrier()
  atomicrmw add ptr addrspace(1) %out, i32 %number monotonic
  ret void
}

; Where the group turns out to be one wave the signal does nothing, so SCC is set first.
; CHECK-LABEL: {{^}}one_comes_first:
; CHECK: s_cmp_eq_u32 0, 0
; CHECK-NEXT: s_barrier_signal_isfirst -1
; CHECK: s_barrier_wait -1
; CASE: @one_comes_first: i32[0]; group 1; grid 1 -> void; at %out i32[1]
; CASE: @one_comes_first: i32[0]; group 256; grid 256 -> void; at %out i32[1]
define amdgpu_kernel void @one_comes_first(ptr addrspace(1) %out) {
  %is_first = call i1 @llvm.amdgcn.s.barrier.signal.isfirst(i32 -1)
  call void @llvm.amdgcn.s.barrier.wait(i16 -1)
  %low_lane = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %is_lane_0 = icmp eq i32 %low_lane, 0
  %counts = and i1 %is_first, %is_lane_0
  %count = zext i1 %counts to i32
  atomicrmw add ptr addrspace(1) %out, i32 %count monotonic
  ret void
}
