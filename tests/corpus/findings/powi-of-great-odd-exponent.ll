; 2^24 + 1 is odd, but the nearest float is even.
; CASE: -1.0, [16777217,16777216,-3] -> [-1.0,1.0,-1.0]
define float @f(float %x, i32 %n) {
  %power = call float @llvm.powi.f32.i32(float %x, i32 %n)
  ret float %power
}
