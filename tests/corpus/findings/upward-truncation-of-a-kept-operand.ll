; The mode for results flushed the operand of llvm.fptrunc.round.
define half @f(i32 %0) "denormal-fp-math-f32"="preserve-sign,dynamic" {
1:
  %2 = bitcast i32 %0 to float
  %3 = call half @llvm.fptrunc.round(float %2, metadata !"round.upward")
  ret half %3
}
