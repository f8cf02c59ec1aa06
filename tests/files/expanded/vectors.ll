; Intrinsics that rearrange or search vectors.
; RUN: minigcn-run --quiet --cases -verify-machineinstrs %s
; RUN: minigcn-run --quiet --cases -verify-machineinstrs -O0 -mcpu=gfx900 %s
; RUN: llc -mcpu=gfx1100 -filetype=obj %s -o llc.o && minigcn-run --quiet --cases --code llc.o %s
; What is printed reads back.
; RUN: (minigcn -run-pass=prune-blocks %s; grep '^; CASE' %s) > printed.ll && minigcn-run --quiet --cases printed.ll
target triple = "amdgcn-amd-amdhsa"

; CASE: @reverse: <1,2,3> -> <3,2,1>
define <3 x i32> @reverse(<3 x i32> %v) {
  %r = call <3 x i32> @llvm.vector.reverse.v3i32(<3 x i32> %v)
  ret <3 x i32> %r
}

; CASE: @move_half: <1,2,3,4> -> <3,4,3,4>
define <4 x i16> @move_half(<4 x i16> %v) {
  %high = call <2 x i16> @llvm.vector.extract.v2i16.v4i16(<4 x i16> %v, i64 2)
  %r = call <4 x i16> @llvm.vector.insert.v4i16.v2i16(<4 x i16> %v, <2 x i16> %high, i64 0)
  ret <4 x i16> %r
}

; CASE: @splice: <1,2,3,4>, <5,6,7,8> -> <4,5,6,7>
define <4 x i32> @splice(<4 x i32> %a, <4 x i32> %b) {
  %r = call <4 x i32> @llvm.vector.splice.v4i32(<4 x i32> %a, <4 x i32> %b, i32 -1)
  ret <4 x i32> %r
}
declare <4 x i32> @llvm.vector.splice.v4i32(<4 x i32>, <4 x i32>, i32)

; CASE: @left_and_right: <1,2,3,4>, <5,6,7,8> -> <3,4,5,1>
define <4 x i32> @left_and_right(<4 x i32> %a, <4 x i32> %b) {
  %left = call <4 x i32> @llvm.vector.splice.left.v4i32(<4 x i32> %a, <4 x i32> %b, i32 1)
  %r = call <4 x i32> @llvm.vector.splice.right.v4i32(<4 x i32> %left, <4 x i32> %a, i32 3)
  ret <4 x i32> %r
}

; CASE: @interleave: <1,2>, <3,4> -> <1,3,2,4>
define <4 x i32> @interleave(<2 x i32> %a, <2 x i32> %b) {
  %r = call <4 x i32> @llvm.vector.interleave2.v4i32(<2 x i32> %a, <2 x i32> %b)
  ret <4 x i32> %r
}

; CASE: @deinterleave: -> {<0,2,4>,<1,3,5>}
define {<3 x i32>, <3 x i32>} @deinterleave() {
  %steps = call <6 x i32> @llvm.stepvector.v6i32()
  %r = call {<3 x i32>, <3 x i32>} @llvm.vector.deinterleave2.v6i32(<6 x i32> %steps)
  ret {<3 x i32>, <3 x i32>} %r
}

; The sum does not wrap.
; CASE: @lane_mask: [0,-2,5,0], [2,-1,3,0x100000001] -> [<1,1,0,0>,<1,0,0,0>,<0,0,0,0>,<1,1,1,1>]
define <4 x i1> @lane_mask(i64 %base, i64 %end) {
  %r = call <4 x i1> @llvm.get.active.lane.mask.v4i1.i64(i64 %base, i64 %end)
  ret <4 x i1> %r
}

; CASE: @first: [<0,0,1,1>,<0,0,0,0>] -> [2,4]
define i32 @first(<4 x i1> %mask) {
  %r = call i32 @llvm.experimental.cttz.elts.i32.v4i1(<4 x i1> %mask, i1 false)
  ret i32 %r
}

; CASE: @compress: <1,2,3,4>, [<0,1,0,1>,<1,1,1,1>] -> [<2,4,9,9>,<1,2,3,4>]
define <4 x i32> @compress(<4 x i32> %v, <4 x i1> %mask) {
  %r = call <4 x i32> @llvm.experimental.vector.compress.v4i32(<4 x i32> %v, <4 x i1> %mask, <4 x i32> splat (i32 9))
  ret <4 x i32> %r
}
