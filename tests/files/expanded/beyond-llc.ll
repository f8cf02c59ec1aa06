; What LangRef defines and llc 22 fails on, and the names that LLVM has since dropped.
; RUN: minigcn-run --quiet --cases -verify-machineinstrs %s
; RUN: minigcn-run --quiet --cases -verify-machineinstrs -O0 -mcpu=gfx900 %s
; What is printed reads back.
; RUN: (minigcn -run-pass=prune-blocks %s; grep '^; CASE' %s) > printed.ll && minigcn-run --quiet --cases printed.ll
target triple = "amdgcn-amd-amdhsa"

; CASE: @modf: [2.75,-3.0,-inf,nan] -> [{0.75,2.0},{-0.0,-3.0},{-0.0,-inf},{nan,nan}]
define {float, float} @modf(float %x) {
  %r = call {float, float} @llvm.modf.f32(float %x)
  ret {float, float} %r
}

; CASE: @ties_away: [0x3f808000,0xbf808000,0x3f807fff] -> [0x3f81,0xbf81,0x3f80]
define bfloat @ties_away(float %x) {
  %r = call bfloat @llvm.fptrunc.round.bf16.f32(float %x, metadata !"round.tonearestaway")
  ret bfloat %r
}

; CASE: @last: <1,2,3>, [<1,1,0>,<0,0,0>] -> [2,9]
define i32 @last(<3 x i32> %v, <3 x i1> %mask) {
  %r = call i32 @llvm.experimental.vector.extract.last.active.v3i32(<3 x i32> %v, <3 x i1> %mask, i32 9)
  %copy = call i32 @llvm.ssa.copy.i32(i32 %r)
  ret i32 %copy
}

; CASE: @three: <1,-2> -> <-2,0,1,1,1,-2>
define <6 x i160> @three(<2 x i160> %v) {
  %steps = call <2 x i160> @llvm.experimental.stepvector.v2i160()
  %back = call <2 x i160> @llvm.experimental.vector.reverse.v2i160(<2 x i160> %v)
  %r = call <6 x i160> @llvm.vector.interleave3.v6i160(<2 x i160> %back, <2 x i160> %steps, <2 x i160> %v)
  ret <6 x i160> %r
}

; The product has 256 bits.
; CASE: @wide_fixed: 0x30000000000000000, -0x8000000000000000 -> -0x18000000000000000
define i128 @wide_fixed(i128 %a, i128 %b) {
  %r = call i128 @llvm.smul.fix.sat.i128(i128 %a, i128 %b, i32 64)
  ret i128 %r
}

; CASE: @old_size: -> 0
define i32 @old_size() {
  %r = call i32 @llvm.objectsize.i32.p0i8(i8* null, i1 false)
  ret i32 %r
}

; CASE: @sdiv_sat: [48,-1,-128,127], [32,48,-16,-1] -> [24,-1,127,-128]
define i8 @sdiv_sat(i8 %a, i8 %b) {
  %r = call i8 @llvm.sdiv.fix.sat.i8(i8 %a, i8 %b, i32 4)
  ret i8 %r
}

; CASE: @copy_of_struct: {5,1} -> {5,1}
define {i8, i1} @copy_of_struct({i8, i1} %s) {
  %r = call {i8, i1} @llvm.ssa.copy({i8, i1} %s)
  ret {i8, i1} %r
}
