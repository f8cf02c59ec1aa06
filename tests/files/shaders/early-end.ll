; When its last lane dies a shader ends at once. A pixel shader still owes the hardware an export with `done`:
; on gfx900 always, and on later processors if it has an output (LLVM's SILateBranchLowering; llc 22).
; RUN: minigcn -mcpu=gfx1100 %s | FileCheck --check-prefixes=CHECK,GFX11,RDNA %s
; RUN: minigcn -mcpu=gfx1030 %s | FileCheck --check-prefixes=CHECK,NULL,RDNA %s
; RUN: minigcn -mcpu=gfx900 %s | FileCheck --check-prefixes=CHECK,GFX9,NULL %s
target triple = "amdgcn-amd-amdpal"

; CHECK-LABEL: {{^}}color:
; CHECK:       s_cbranch_scc0 [[END:.*]]
; CHECK:       [[END]]:
; CHECK-NEXT:  s_mov_b{{32|64}} exec{{(_lo)?}}, 0
; GFX11-NEXT:  exp mrt0 off, off, off, off done
; NULL-NEXT:   exp null off, off, off, off done vm
; CHECK-NEXT:  s_endpgm
define amdgpu_ps float @color(float %x) {
  %survives = fcmp ogt float %x, 0.0
  call void @llvm.amdgcn.kill(i1 %survives)
  ret float %x
}

; CHECK-LABEL: {{^}}depth:
; GFX11:       exp mrtz off, off, off, off done
; NULL:        exp null off, off, off, off done vm
define amdgpu_ps float @depth(float %x) "amdgpu-color-export"="0" "amdgpu-depth-export"="1" {
  %survives = fcmp ogt float %x, 0.0
  call void @llvm.amdgcn.kill(i1 %survives)
  ret float %x
}

; CHECK-LABEL: {{^}}no_output:
; RDNA-NOT:    exp
; GFX9:        exp null off, off, off, off done vm
; CHECK:       s_endpgm
define amdgpu_ps float @no_output(float %x) "amdgpu-color-export"="0" {
  %survives = fcmp ogt float %x, 0.0
  call void @llvm.amdgcn.kill(i1 %survives)
  ret float %x
}

; A geometry shader's messages must be sent even if no lane lives, and they apply to the lanes of exec.
; CHECK-LABEL: {{^}}messages:
; CHECK-NOT:   s_cbranch
; CHECK:       {{exec|v_cmpx}}
; CHECK-NOT:   s_cbranch
; GFX11:       s_nop
; CHECK:       s_sendmsg
define amdgpu_gs void @messages(float %x) {
  %survives = fcmp ogt float %x, 0.0
  call void @llvm.amdgcn.kill(i1 %survives)
  call void @llvm.amdgcn.s.sendmsg(i32 3, i32 0)
  ret void
}
