; An accumulator stays in one tuple around its loop: in VGPRs while they last, then in AGPRs, and in scratch memory
; only when there are no AGPRs to spare.
; RUN: minigcn -mcpu=gfx942 %s | FileCheck %s --check-prefix=VGPRS
; RUN: minigcn -mcpu=gfx942 -max-vgprs=32 %s -o direct.s
; RUN: FileCheck %s --check-prefix=AGPRS < direct.s
; RUN: minigcn -mcpu=gfx942 -max-vgprs=32 -stop-before=regalloc %s | minigcn -x mir -start-before=regalloc | diff - direct.s
; RUN: sed 's/"64,64"/& "amdgpu-agpr-alloc"="0,0"/' %s > none.ll
; RUN: minigcn -mcpu=gfx942 -max-vgprs=32 none.ll | FileCheck %s --check-prefix=SCRATCH
; RUN: for cpu in gfx90a gfx942 gfx950; do \
; RUN:   minigcn-run -mcpu=$cpu -max-vgprs=32 -verify-machineinstrs --cases %s || exit 1; \
; RUN: done
; RUN: minigcn-run -mcpu=gfx942 -O0 -max-vgprs=32 -verify-machineinstrs --cases none.ll
; RUN: not minigcn -mcpu=gfx1100 %s 2>&1 | FileCheck %s --check-prefix=LACKING
; RUN: sed 's/%left, i32 0/%left, i32 8/' %s | not minigcn -mcpu=gfx942 2>&1 | FileCheck %s --check-prefix=FIELD
; LACKING: unsupported: gfx1100 has no v_mfma_i32_16x16x4_4b_i8 instruction
; FIELD: unsupported: argument 4 of llvm.amdgcn.mfma.i32.16x16x4i8 must fit in 3 bits
target triple = "amdgcn-amd-amdhsa"

; VGPRS: .LBB0_1:
; VGPRS-NOT: v_mov_b{{.*}}, v
; VGPRS: v_mfma_i32_16x16x4_4b_i8 [[FIRST:v\[[0-9:]+\]]], {{.*}}, [[FIRST]]
; VGPRS-NOT: v_mov_b{{.*}}, v
; VGPRS: s_cbranch
; VGPRS: .agpr_count: 0

; AGPRS: .LBB0_1:
; AGPRS-NOT: v_accvgpr
; AGPRS: v_mfma_i32_16x16x4_4b_i8 [[FIRST:a\[[0-9:]+\]]], {{.*}}, [[FIRST]]
; AGPRS-NOT: v_accvgpr
; AGPRS: s_cbranch
; AGPRS: .private_segment_fixed_size: 0

; SCRATCH: scratch_store
; SCRATCH: .agpr_count: 0

; Each element gains 4 * (1 * 2) on a trip in the one sum, and 4 * (2 * 2) in the other.
; CASE: @sums: i32[0*64], 3 -> void; at %out i32[1152*64]
define amdgpu_kernel void @sums(ptr addrspace(1) %out, i32 %trips) "amdgpu-flat-work-group-size"="64,64" {
entry:
  br label %loop
loop:
  %trip = phi i32 [ 0, %entry ], [ %next, %loop ]
  %left = phi <16 x i32> [ zeroinitializer, %entry ], [ %left.sum, %loop ]
  %right = phi <16 x i32> [ zeroinitializer, %entry ], [ %right.sum, %loop ]
  %left.sum = call <16 x i32> @llvm.amdgcn.mfma.i32.16x16x4i8(i32 16843009, i32 33686018, <16 x i32> %left, i32 0, i32 0, i32 0)
  %right.sum = call <16 x i32> @llvm.amdgcn.mfma.i32.16x16x4i8(i32 33686018, i32 33686018, <16 x i32> %right, i32 0, i32 0, i32 0)
  %next = add i32 %trip, 1
  %again = icmp ult i32 %next, %trips
  br i1 %again, label %loop, label %done
done:
  %both = add <16 x i32> %left.sum, %right.sum
  %total = call i32 @llvm.vector.reduce.add(<16 x i32> %both)
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %place = getelementptr i32, ptr addrspace(1) %out, i32 %item
  store i32 %total, ptr addrspace(1) %place
  ret void
}
