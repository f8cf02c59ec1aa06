; For amdgpu_gfx, llc 22 passes the address of %own itself, so the store of the callee lands in it.
; CASE: 7 -> 7
target triple = "amdgcn-amd-amdpal"

define internal amdgpu_gfx void @callee(ptr addrspace(5) byval(i32) %copy) noinline {
  store volatile i32 0, ptr addrspace(5) %copy
  ret void
}

define amdgpu_gfx i32 @f(i32 %x) {
  %own = alloca i32, addrspace(5)
  store i32 %x, ptr addrspace(5) %own
  call amdgpu_gfx void @callee(ptr addrspace(5) byval(i32) %own)
  %kept = load i32, ptr addrspace(5) %own
  ret i32 %kept
}
