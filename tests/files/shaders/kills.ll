; A killed lane has no more effects. A demoted one has none either, but still helps its quad.
; RUN: for target in gfx1100 "gfx1100 -mattr=+wavefrontsize64" gfx900; do for level in -O0 -O2; do \
; RUN:   minigcn-run -mcpu=$target $level -verify-machineinstrs --cases %s && \
; RUN:   minigcn-run -mcpu=$target $level --compare %s && \
; RUN:   llc -mcpu=$target -filetype=obj %s -o llc.o && minigcn-run -mcpu=$target --compare --code llc.o %s || exit 1; \
; RUN: done; done
target triple = "amdgcn-amd-amdpal"

; CASE: @in_branch: i32[0*4], [0,1,2,3] -> void; at %out i32[7,0,7,7]
define amdgpu_ps void @in_branch(ptr addrspace(1) inreg %out, i32 %i) {
entry:
  %low = icmp ult i32 %i, 2
  br i1 %low, label %then, label %join
then:
  %survives = icmp eq i32 %i, 0
  call void @llvm.amdgcn.kill(i1 %survives)
  br label %join
join:
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %i
  store i32 7, ptr addrspace(1) %at
  call void @llvm.amdgcn.exp.f32(i32 0, i32 1, float 1.0, float poison, float poison, float poison, i1 true, i1 true)
  ret void
}

; Lane i is killed in round i, so the last round finds none.
; CASE: @in_loop: i32[9*4], [0,1,2,3] -> void; at %out i32[9,0,1,2]
define amdgpu_ps void @in_loop(ptr addrspace(1) inreg %out, i32 %i) {
entry:
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %i
  br label %loop
loop:
  %round = phi i32 [ 0, %entry ], [ %next, %loop ]
  %survives = icmp ne i32 %i, %round
  call void @llvm.amdgcn.kill(i1 %survives)
  store i32 %round, ptr addrspace(1) %at
  %next = add i32 %round, 1
  %again = icmp ult i32 %next, 6
  br i1 %again, label %loop, label %done
done:
  call void @llvm.amdgcn.exp.f32(i32 0, i32 1, float 1.0, float poison, float poison, float poison, i1 true, i1 true)
  ret void
}

; CASE: @demoted_lane_helps: i32[0*4], [0,1,2,3] -> void; at %out i32[10,0,30,20]
define amdgpu_ps void @demoted_lane_helps(ptr addrspace(1) inreg %out, i32 %i) {
  %survives = icmp ne i32 %i, 1
  call void @llvm.amdgcn.wqm.demote(i1 %survives)
  %own = mul i32 %i, 10
  %other = call i32 @llvm.amdgcn.ds.swizzle(i32 %own, i32 32945) ; quad_perm 1, 0, 3, 2
  %r = call i32 @llvm.amdgcn.wqm(i32 %other)
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %i
  store i32 %r, ptr addrspace(1) %at
  call void @llvm.amdgcn.exp.f32(i32 0, i32 1, float 1.0, float poison, float poison, float poison, i1 true, i1 true)
  ret void
}

; CASE: @neighbour_is_live: i32[9*4], [0,1,2,3] -> void; at %out i32[0,9,1,1]
define amdgpu_ps void @neighbour_is_live(ptr addrspace(1) inreg %out, i32 %i) {
  %survives = icmp ne i32 %i, 1
  call void @llvm.amdgcn.wqm.demote(i1 %survives)
  %live = call i1 @llvm.amdgcn.live.mask()
  %own = zext i1 %live to i32
  %other = call i32 @llvm.amdgcn.ds.swizzle(i32 %own, i32 32945)
  %r = call i32 @llvm.amdgcn.wqm(i32 %other)
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %i
  store i32 %r, ptr addrspace(1) %at
  call void @llvm.amdgcn.exp.f32(i32 0, i32 1, float 1.0, float poison, float poison, float poison, i1 true, i1 true)
  ret void
}

; CASE: @vote: [0,1,0,0,0,0,0,0] -> [1.0,1.0,1.0,1.0,0.0,0.0,0.0,0.0]
define amdgpu_ps float @vote(i32 %x) {
  %own = icmp eq i32 %x, 1
  %any = call i1 @llvm.amdgcn.wqm.vote(i1 %own)
  %r = uitofp i1 %any to float
  ret float %r
}
