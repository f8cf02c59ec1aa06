; A text that changes the float mode keeps float operations on their side of it, as the intrinsics do.
; RUN: for target in gfx1100 gfx900 gfx942; do for level in -O0 -O2; do \
; RUN:   minigcn-run -mcpu=$target $level -verify-machineinstrs --cases %s || exit 1; \
; RUN: done; done

; The two sums are not one, though they look alike.
; CASE: @interval: 1.0, 0x1p-30 -> 0x1p-23
define float @interval(float %x, float %y) {
  call void asm sideeffect "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 2), 1", ""()
  %above = fadd float %x, %y
  call void asm sideeffect "S_SETREG_IMM32_B32 hwreg(HW_REG_MODE, 0, 2), 2", ""()
  %below = fadd float %x, %y
  call void asm sideeffect "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 2), 0", ""()
  %width = fsub float %above, %below
  ret float %width
}

; The sum stays in the loop, where it rounds up.
; CASE: @in_loop: 1.0, 0x1p-30, 2 -> 0x1.000002p0
define float @in_loop(float %x, float %y, i32 inreg %count) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void asm sideeffect "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 2), 1", ""()
  %sum = fadd float %x, %y
  call void asm sideeffect "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 2), 0", ""()
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %count
  br i1 %again, label %loop, label %done
done:
  ret float %sum
}
