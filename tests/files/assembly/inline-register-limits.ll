; A kernel whose largest work-group would not fit is refused, since it could not be launched.
; RUN: not minigcn -mcpu=gfx900 %s 2>&1 | FileCheck %s
; RUN: sed 's/"v_mov_b32 v200, 0", ""()/"", "{v200}"(i32 0)/' %s | not minigcn -mcpu=gfx900 2>&1 | FileCheck %s
; RUN: sed 's/amdgpu_kernel/amdgpu_cs/; s/amdhsa/amdpal/' %s | not minigcn -mcpu=gfx900 2>&1 | FileCheck %s
; RUN: (sed 's/amdgpu_kernel//' %s; echo 'define amdgpu_kernel void @top() { call void @k() ret void }') \
; RUN:   | not minigcn -mcpu=gfx900 2>&1 | FileCheck %s --check-prefix=CALLEE
; CALLEE: error: unsupported: 'top' and its callees take 201 VGPRs; its largest work-group has room for 64

; A budget is only a wish. As in llc it gives way, and the descriptor asks for all that is used.
; RUN: sed 's/"1,1024"/"1,256"/' %s > small.ll
; RUN: minigcn -mcpu=gfx900 small.ll | FileCheck %s --check-prefix=SMALL
; SMALL: .amdhsa_next_free_vgpr 201
; SMALL: .amdhsa_next_free_sgpr 91
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k() "amdgpu-flat-work-group-size"="1,1024" "amdgpu-num-vgpr"="32" "amdgpu-num-sgpr"="32" {
; CHECK: :[[@LINE+1]]:3: error: unsupported: this names v200, but the largest work-group has room for 64 VGPRs
  call void asm sideeffect "v_mov_b32 v200, 0", ""()
  call void asm sideeffect "s_mov_b32 s90, 0", ""()
  ret void
}
