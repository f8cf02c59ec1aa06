; A text may read registers that nothing in the function has set.
; RUN: minigcn -mcpu=gfx900 -verify-machineinstrs %s | FileCheck %s
; CHECK: s_mov_b64 s[8:9], flat_scratch
; CHECK-NEXT: s_add_u32 s8, m0, ttmp0
; CHECK-NEXT: s_addc_u32 s8, vcc_lo, s20
define void @f() {
  call void asm sideeffect "s_mov_b64 s[8:9], flat_scratch\0As_add_u32 s8, m0, ttmp0\0As_addc_u32 s8, vcc_lo, s20", ""()
  ret void
}
