; Mesa's list of registers has an entry for each function, in the order of their code, and none for an alias.
; RUN: minigcn-run --cases %s
; CASE: @shader: [1.0,2.0] -> [1.0,2.0]
target triple = "amdgcn-mesa-mesa3d"

@again = alias float (float), ptr @first

define amdgpu_gfx float @first(float %x) {
  ret float %x
}

define amdgpu_vs float @shader(float %x) {
  %slot = alloca float, addrspace(5)
  store volatile float %x, ptr addrspace(5) %slot
  %r = load volatile float, ptr addrspace(5) %slot
  ret float %r
}

define amdgpu_gfx void @last() {
  ret void
}
