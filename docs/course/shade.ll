; A pixel shader. It lights a level, compresses what exceeds the limit, and also returns the gain's bits.
; CASE: 1.5, 0.5, 8.0, [1.0,3.0,7.5,15.5] -> [{0x40000000,3.0},{0x40000000,7.0},{0x40000000,0.5},{0x40000000,0.25}]
define amdgpu_ps { i32, float } @shade(float inreg %base, float inreg %boost, float inreg %limit, float %level) {
entry:
  %gain = fadd float %base, %boost
  %scaled = fmul contract float %level, %gain
  %lit = fadd contract float %scaled, 1.0
  %over = fcmp ogt float %lit, %limit
  br i1 %over, label %clip, label %done

clip:
  %soft = fdiv afn float %limit, %lit
  br label %done

done:
  %colour = phi float [ %lit, %entry ], [ %soft, %clip ]
  %bits = bitcast float %gain to i32
  %first = insertvalue { i32, float } poison, i32 %bits, 0
  %both = insertvalue { i32, float } %first, float %colour, 1
  ret { i32, float } %both
}
