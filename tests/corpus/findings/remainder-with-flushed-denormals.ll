; The remainder is normal, but a step on the way to it is denormal.
; CASE: 0x02c00001, 0x02000001 -> 0x02000000
define float @f(float %x, float %y) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %r = frem float %x, %y
  ret float %r
}
