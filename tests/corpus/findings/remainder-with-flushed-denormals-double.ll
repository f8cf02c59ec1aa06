; The remainder is normal, but a step on the way to it is denormal.
; CASE: 0x009d8b10db01cd1a, 0x003c386bcd613e30 -> 0x003c386bcd613e20
define double @f(double %x, double %y) "denormal-fp-math"="preserve-sign,preserve-sign" {
  %r = frem double %x, %y
  ret double %r
}
