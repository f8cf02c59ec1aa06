; A weak callee may be replaced by one that uses every register that its caller's work-group allows, and any stack.
; An _odr one may not.
; RUN: minigcn %s | FileCheck %s --check-prefixes=CHECK,DYNAMIC
; RUN: minigcn -amdhsa-code-object-version=4 %s | FileCheck %s --check-prefixes=CHECK,ASSUMED
; CHECK-LABEL: .amdhsa_kernel calls_weak
; ASSUMED:     .amdhsa_private_segment_fixed_size 16384
; CHECK:       .amdhsa_user_sgpr_dispatch_id 1
; DYNAMIC:     .amdhsa_uses_dynamic_stack 1
; CHECK:       .amdhsa_next_free_vgpr 256
; CHECK:       .amdhsa_next_free_sgpr 106
; CHECK-LABEL: .amdhsa_kernel calls_odr
; CHECK:       .amdhsa_private_segment_fixed_size 0
; CHECK:       .amdhsa_user_sgpr_dispatch_id 0
; CHECK-NOT:   .amdhsa_uses_dynamic_stack
; CHECK:       .amdhsa_next_free_vgpr 1{{$}}
target triple = "amdgcn-amd-amdhsa"

@flag = addrspace(1) global i32 0

define linkonce void @replaceable() noinline {
  ret void
}

define linkonce_odr void @settled() noinline {
  store volatile i32 0, ptr addrspace(1) @flag
  ret void
}

define amdgpu_kernel void @calls_weak() "amdgpu-flat-work-group-size"="1,64" {
  call void @replaceable()
  ret void
}

define amdgpu_kernel void @calls_odr() {
  call void @settled()
  ret void
}
