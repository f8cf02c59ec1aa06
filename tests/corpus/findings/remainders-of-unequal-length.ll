; The elements share one loop, and need from one trip to a dozen.
; CASE: <5.5,0x1p127,-7.0,1.0>, <2.0,0x1.8p-120,inf,0.0> -> <1.5,0x1p-121,-7.0,nan>
define <4 x float> @f(<4 x float> %x, <4 x float> %y) {
  %rest = frem <4 x float> %x, %y
  ret <4 x float> %rest
}
