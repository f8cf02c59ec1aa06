; llc 22 stops with "Do not know how to widen the result of this operator".
; CASE: <1.0,2.0,3.0> -> <1.0,2.0,3.0>
target triple = "amdgcn-amd-amdhsa"

define <3 x half> @f(<3 x half> %x) {
  %first = call <3 x half> @llvm.amdgcn.readfirstlane(<3 x half> %x)
  ret <3 x half> %first
}
