; RDNA 3.5 needs a shader to drop its priority while its exports drain. llc is the witness.
; RUN: outline() { grep -oE '^\w+:|s_setprio .|s_nop .|s_waitcnt_expcnt|exp \w+|s_endpgm|s_s\w+pc_b64'; }
; RUN: for cpu in gfx1150 gfx1153 gfx11-generic; do llc -mcpu=$cpu %s -o - | outline > llc.txt; minigcn -mcpu=$cpu %s | outline | diff - llc.txt; done
; RUN: grep -c s_setprio llc.txt | grep -x 10
; RUN: minigcn -mcpu=gfx1100 %s | grep s_setprio | count 2

; Code that has the workaround does not get it again.
; RUN: minigcn -mcpu=gfx1150 -filetype=mir %s | minigcn -mcpu=gfx1150 -x mir -run-pass=hazards -filetype=mir | grep -c S_SETPRIO | grep -x 10
target triple = "amdgcn-amd-amdpal"

define amdgpu_ps void @ends(float %x) {
  call void @llvm.amdgcn.exp.f32(i32 0, i32 15, float %x, float %x, float %x, float %x, i1 false, i1 true)
  call void @llvm.amdgcn.exp.f32(i32 1, i32 15, float %x, float %x, float %x, float %x, i1 true, i1 true)
  ret void
}

define amdgpu_ps float @goes_on(float %x) {
  call void @llvm.amdgcn.exp.f32(i32 0, i32 15, float %x, float %x, float %x, float %x, i1 false, i1 true)
  ret float %x
}

define amdgpu_vs void @sets_its_own() {
  call void @llvm.amdgcn.s.setprio(i16 0)
  call void @llvm.amdgcn.s.setprio(i16 1)
  ret void
}

define amdgpu_gfx void @callee(float %x) noinline {
  call void @llvm.amdgcn.exp.f32(i32 0, i32 15, float %x, float %x, float %x, float %x, i1 false, i1 true)
  ret void
}

define amdgpu_ps void @caller(float %x) {
  call amdgpu_gfx void @callee(float %x)
  ret void
}

define amdgpu_cs void @computes(float %x) {
  call void @llvm.amdgcn.exp.f32(i32 0, i32 15, float %x, float %x, float %x, float %x, i1 false, i1 true)
  ret void
}
