; On gfx90a the address of the stack's memory comes before the preloaded arguments in the user SGPRs.
; RUN: minigcn-run -mcpu=gfx90a --cases %s
target triple = "amdgcn-amd-amdhsa"

; CASE: i32[0], 7 -> void; at %out i32[7]
define amdgpu_kernel void @f(ptr addrspace(1) inreg %out, i32 inreg %x) {
  %slot = alloca i32, addrspace(5)
  store volatile i32 %x, ptr addrspace(5) %slot
  %y = load volatile i32, ptr addrspace(5) %slot
  store i32 %y, ptr addrspace(1) %out
  ret void
}
