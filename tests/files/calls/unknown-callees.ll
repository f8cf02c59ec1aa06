; A pointer from outside may lead to any code, so the kernel gets the worst case. These bodies name no symbol,
; and must be read with the module all the same. The comparison plays the callees, and checks their arguments.
; RUN: minigcn %s | FileCheck %s
; RUN: minigcn-run --compare %s | FileCheck %s --check-prefix=RUNS
; RUN: llc -mcpu=gfx1100 -filetype=obj %s -o llc.o && minigcn-run --compare --code llc.o %s
; CHECK-LABEL: uniform:
; CHECK-NOT:   v_readfirstlane
; CHECK:       s_swappc_b64
; CHECK-LABEL: divergent:
; CHECK:       v_readfirstlane
; CHECK:       s_swappc_b64
; CHECK:       s_cbranch_execnz
; CHECK:       .amdhsa_kernel uniform
; CHECK-DAG:   .amdhsa_user_sgpr_dispatch_ptr 1
; CHECK-DAG:   .amdhsa_system_vgpr_workitem_id 2
; CHECK-DAG:   .amdhsa_uses_dynamic_stack 1
; CHECK-NOT:   any.callee
; RUNS:        3 agreed, 0 disagreed, 0 not compared
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @uniform(ptr %callee, i32 %x, ptr addrspace(1) %out) "amdgpu-flat-work-group-size"="1,1" {
  %r = call i32 %callee(i32 %x, i64 inreg 7)
  store i32 %r, ptr addrspace(1) %out
  ret void
}

define float @divergent(ptr %"a callee", i8 %x) {
  %r = call float %"a callee" (i8 signext %x)
  ret float %r
}

define void @variadic(ptr inreg %callee, double %x) {
  call void (i32, ...) %callee(i32 1, i8 2, double %x)
  ret void
}
