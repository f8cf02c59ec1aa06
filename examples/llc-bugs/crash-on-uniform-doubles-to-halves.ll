; llc 22 crashes in its pass that expands copies.
; CASE: f64[1,2,3,4] -> <1.0,2.0,3.0,4.0>
target triple = "amdgcn-amd-amdhsa"

define <4 x half> @f(ptr inreg %pointer) {
  %doubles = load <4 x double>, ptr %pointer, align 16, !invariant.load !0
  %halves = fptrunc <4 x double> %doubles to <4 x half>
  ret <4 x half> %halves
}

!0 = !{}
