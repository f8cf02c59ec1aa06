; llc 22 keeps the stack pointer of @f in s34, which an amdgpu_gfx callee may overwrite, and does.
; CASE: 0x10000001af00, 0x103fffffff00; exec 0x8000000; seed 1332130901; open -> 0x0?0xffffffc0; at %0 i32[1]; at %1 i32[0*16]; nothing else
target triple = "amdgcn-amd-amdpal"

define internal amdgpu_gfx half @callee0(ptr addrspace(1) %0, ptr addrspace(1) %1, float inreg %2) {
3:
  store <16 x i32> zeroinitializer, ptr addrspace(1) %1, align 16
  br i1 false, label %4, label %4
4:
  %5 = fcmp one float %2, 0.0
  %6 = select i1 %5, float %2, float 0.0
  %7 = bitcast float %6 to i32
  %8 = add i32 %7, 1
  store i32 %8, ptr addrspace(1) %0, align 4
  ret half 0xH0000
}

define amdgpu_gfx ptr addrspace(5) @f(ptr addrspace(1) %0, ptr addrspace(1) %1) {
2:
  %3 = alloca [16 x i32], align 64, addrspace(5)
  %4 = call amdgpu_gfx half @callee0(ptr addrspace(1) %0, ptr addrspace(1) %1, float inreg 0.0)
  ret ptr addrspace(5) %3
}
