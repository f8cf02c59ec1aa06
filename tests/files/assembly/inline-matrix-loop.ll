; An accumulator that inline assembly wants in AGPRs stays there around its loop.
; RUN: minigcn -mcpu=gfx942 %s | FileCheck %s
; RUN: for level in -O0 -O2; do minigcn-run -mcpu=gfx942 $level -verify-machineinstrs --cases %s || exit 1; done
target triple = "amdgcn-amd-amdhsa"

; CHECK: .LBB0_1:
; CHECK-NOT: v_accvgpr
; CHECK: v_mfma_i32_4x4x4_16b_i8 a[0:3], v{{[0-9]+}}, v{{[0-9]+}}, a[0:3]
; CHECK-NOT: v_accvgpr
; CHECK: s_cbranch
; CHECK: .agpr_count: 4
; CASE: i32[0*4], 3; group 64 -> void; at %out i32[48*4]
define amdgpu_kernel void @f(ptr addrspace(1) %out, i32 %trips) {
entry:
  br label %loop
loop:
  %trip = phi i32 [ 0, %entry ], [ %next, %loop ]
  %old = phi <4 x i32> [ zeroinitializer, %entry ], [ %sum, %loop ]
  %sum = call <4 x i32> asm "v_mfma_i32_4x4x4_16b_i8 $0, $1, $1, $0", "=a,v,0"(i32 33686018, <4 x i32> %old)
  %next = add i32 %trip, 1
  %again = icmp ult i32 %next, %trips
  br i1 %again, label %loop, label %done
done:
  store <4 x i32> %sum, ptr addrspace(1) %out
  ret void
}
