; llvm.fptrunc.round to nearest read a denormal that the mode flushes.
define bfloat @f() "denormal-fp-math-f32"="ieee,preserve-sign" {
0:
  %1 = bitcast i32 -2139095041 to float
  %2 = call bfloat @llvm.fptrunc.round(float %1, metadata !"round.tonearest")
  ret bfloat %2
}
