; llc 22 switches on whole quads for the sample (`s_wqm_b32 exec_lo, exec_lo`) and does not switch them off again,
; so lanes that were not active store too, through whatever their registers hold.
; CASE: 0.5, [0]; exec 1; open -> void; at %out f32[?]; nothing else
target triple = "amdgcn-amd-amdpal"

define amdgpu_ps void @f(float %place, ptr addrspace(1) %out) {
  %texel = call float @llvm.amdgcn.image.sample.2d(i32 2, float %place, float %place, <8 x i32> zeroinitializer, <4 x i32> zeroinitializer, i1 false, i32 0, i32 0)
  store float %texel, ptr addrspace(1) %out, align 4
  ret void
}
