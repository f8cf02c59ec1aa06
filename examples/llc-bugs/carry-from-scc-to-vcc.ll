; llc 22 adds the low half with s_addc_u32, which leaves its carry in SCC, and the high half with v_add_co_ci_u32,
; which reads a vcc that nothing has set.
; CASE: 8192, 0x80000000000000000, 0xc01c00; exec 0x10000000; seed 1212304478; open -> 0x20080000000000000000; at %2 i32[0,0,8192,0*13]; nothing else
target triple = "amdgcn-amd-amdpal"

define amdgpu_gfx i128 @f(i32 %0, i128 inreg %1, ptr addrspace(5) %2) {
3:
  %4 = insertelement <16 x i32> zeroinitializer, i32 %0, i32 2
  store <16 x i32> %4, ptr addrspace(5) %2, align 16
  %5 = load i128, ptr addrspace(5) %2, align 16
  %6 = add i128 %1, %5
  ret i128 %6
}
