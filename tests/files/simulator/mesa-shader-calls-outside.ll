; Mesa gives a compute shader the address of its scratch in s[0:1]. That is no descriptor, so the stack pointer at the
; call counts the bytes of one lane.
; RUN: minigcn-run -mcpu=gfx1030 -mattr=+wavefrontsize64 --compare %s
; RUN: minigcn-run -mcpu=gfx900 --compare %s
target triple = "amdgcn-mesa-mesa3d"

declare void @first()
declare void @second(ptr addrspace(5))

define amdgpu_cs void @shader() {
  %slot = alloca [16 x i32], align 16, addrspace(5)
  call void @first()
  call void @first()
  call void @second(ptr addrspace(5) %slot)
  ret void
}
