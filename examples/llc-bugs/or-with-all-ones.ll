; llc 22 turns the `or` of the first element with -1 into `v_mov_b32 v0, v0`.
; CASE: <2036,8> -> <-1,175>
target triple = "amdgcn-amd-amdhsa"

define <2 x i32> @f(<2 x i32> %pair) {
  %result = or <2 x i32> %pair, <i32 -1, i32 167>
  ret <2 x i32> %result
}
