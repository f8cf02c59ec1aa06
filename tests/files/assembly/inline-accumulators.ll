; The allocator finds AGPRs for the operands that ask for them, and the kernel is given those that its
; callees use. The simulator faults on any other.
; RUN: for level in -O0 -O2; do \
; RUN:   minigcn-run -mcpu=gfx942 $level -verify-machineinstrs --cases %s || exit 1; \
; RUN: done
; RUN: minigcn -mcpu=gfx942 %s -o direct.s
; RUN: FileCheck %s < direct.s
; RUN: minigcn -mcpu=gfx942 -stop-after=expand-asm %s | minigcn -x mir -start-after=expand-asm | diff - direct.s
; RUN: sed 's/a20/a32/g' %s > saved.ll
; RUN: minigcn -mcpu=gfx942 saved.ll | FileCheck %s --check-prefix=SAVED
; RUN: minigcn-run -mcpu=gfx942 --cases saved.ll
; RUN: sed 's/a9/a200/g' %s | not minigcn -mcpu=gfx942 2>&1 | FileCheck %s --check-prefix=ROOM
; RUN: not minigcn -mcpu=gfx900 %s 2>&1 | FileCheck %s --check-prefix=NONE
; SAVED: scratch_store_dword off, a32, s32
; ROOM: unsupported: 'kernel' needs 201 AGPRs; its largest work-group has room for 128, VGPRs included
; NONE: unsupported: gfx900 has no accumulators
target triple = "amdgcn-amd-amdhsa"

; a0 is named in the text and a2 is a clobber, so the first free pair is a[4:5].
; CHECK-LABEL: chosen:
; CHECK: ; keeps a[4:5]
; CHECK: v_accvgpr_write_b32 a0, 7
; CASE: @chosen: [0x1122334455667788] -> [0x1122334455667788]
define i64 @chosen(i64 %x) {
  %r = call i64 asm "; keeps $0\0Av_accvgpr_write_b32 a0, 7", "=a,0,~{a2}"(i64 %x)
  ret i64 %r
}

; CASE: @named: [5,6] -> [5,6]
define i32 @named(i32 %x) noinline {
  %r = call i32 asm "v_accvgpr_mov_b32 a20, $1", "={a20},a"(i32 %x)
  ret i32 %r
}

; CHECK-LABEL: .amdhsa_kernel kernel
; CHECK: .amdhsa_next_free_vgpr [[#TOTAL:]]
; CHECK: .amdhsa_accum_offset [[#TOTAL - 21]]
; CHECK: .agpr_count: 21
; CHECK: .vgpr_count: [[#TOTAL]]
; CASE: @kernel: [3] -> [3]
define amdgpu_kernel void @kernel(ptr addrspace(1) %p) {
  %x = load i32, ptr addrspace(1) %p
  %y = call i32 asm "v_accvgpr_read_b32 $0, a9", "=v,{a9}"(i32 %x)
  %z = call i32 @named(i32 %y)
  store i32 %z, ptr addrspace(1) %p
  ret void
}
