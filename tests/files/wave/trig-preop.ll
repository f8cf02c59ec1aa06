; The first segment is 2/pi cut to 53 bits, and the second starts where that one ends.
; RUN: for cpu in gfx1100 gfx900; do minigcn-run -mcpu=$cpu --cases %s && minigcn-run -mcpu=$cpu --compare %s || exit 1; done

; CASE: 1.0, [0,1] -> [0x1.45f306dc9c882p-1,0x1.4a7f09d5f47d4p-54]
define double @f(double %angle, i32 %segment) {
  %r = call double @llvm.amdgcn.trig.preop.f64(double %angle, i32 %segment)
  ret double %r
}
