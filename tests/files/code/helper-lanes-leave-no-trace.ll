; Helper lanes compute a sample's coordinates, also through their stack, a loop and a callee, but neither store nor
; update memory. A divergent descriptor does not take a quad apart.
; RUN: for flags in -O0 -O2 -mattr=+wavefrontsize64; do minigcn-run -verify-machineinstrs $flags --compare %s; done
; RUN: minigcn %s | FileCheck %s
;
; A callee that writes memory cannot give the helpers a coordinate.
; RUN: sed 's/; WRITE: //' %s | not minigcn 2>&1 | grep 'error: unsupported: a sample needs the helper lanes'
target triple = "amdgcn-amd-amdpal"

define internal amdgpu_gfx float @twice(float %x, ptr addrspace(1) %log) noinline {
  ; WRITE: store float %x, ptr addrspace(1) %log
  %y = fadd float %x, %x
  ret float %y
}

; CHECK-LABEL: {{^}}effects:
; CHECK:       s_mov_b32 [[LIVE:s[0-9]+]], exec_lo
; CHECK-NEXT:  s_wqm_b32 exec_lo, exec_lo
; CHECK:       s_and_saveexec_b32 {{s[0-9]+}}, [[LIVE]]
; CHECK:       global_atomic_add_u32
; CHECK:       image_sample
; CHECK:       s_mov_b32 exec_lo, [[LIVE]]
; CHECK:       exp mrt0
define amdgpu_ps void @effects(<8 x i32> inreg %image, <4 x i32> inreg %sampler, ptr addrspace(1) inreg %count, float %u) {
entry:
  %slot = alloca float, addrspace(5)
  store volatile float %u, ptr addrspace(5) %slot
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %old = atomicrmw add ptr addrspace(1) %count, i32 1 monotonic
  %s = load volatile float, ptr addrspace(5) %slot
  %t = call float @llvm.amdgcn.image.sample.1d.f32.f32(i32 1, float %s, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  store volatile float %t, ptr addrspace(5) %slot
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %done
done:
  call void @llvm.amdgcn.exp.f32(i32 0, i32 1, float %t, float poison, float poison, float poison, i1 true, i1 true)
  ret void
}

define amdgpu_ps float @through_a_callee(<8 x i32> inreg %image, <4 x i32> inreg %sampler, ptr addrspace(1) inreg %log, float %u) {
  %s = call amdgpu_gfx float @twice(float %u, ptr addrspace(1) %log)
  %t = call float @llvm.amdgcn.image.sample.1d.f32.f32(i32 1, float %s, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret float %t
}

define amdgpu_ps float @divergent_sampler(<8 x i32> inreg %image, <4 x i32> %sampler, float %u) {
  %t = call float @llvm.amdgcn.image.sample.2d.f32.f32(i32 1, float %u, float 0.5, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret float %t
}

; The lanes meet again for the return, and the first of them must be a live one.
define amdgpu_ps i32 @returns_after_a_branch(<8 x i32> inreg %image, <4 x i32> inreg %sampler, ptr addrspace(1) %out, i1 %c, i32 %r) {
  %t = call float @llvm.amdgcn.image.sample.1d.f32.f32(i32 1, float 0.5, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  br i1 %c, label %write, label %done
write:
  store float %t, ptr addrspace(1) %out
  br label %done
done:
  ret i32 %r
}
