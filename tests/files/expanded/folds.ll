; Intrinsics that need no code.
; RUN: minigcn-run --quiet --cases -verify-machineinstrs %s
; RUN: minigcn-run --quiet --cases -verify-machineinstrs -O0 -mcpu=gfx900 %s
; RUN: llc -mcpu=gfx1100 -filetype=obj %s -o llc.o && minigcn-run --quiet --cases --code llc.o %s
; What is printed reads back.
; RUN: (minigcn -run-pass=prune-blocks %s; grep '^; CASE' %s) > printed.ll && minigcn-run --quiet --cases printed.ll
target triple = "amdgcn-amd-amdhsa"

@text = private addrspace(4) constant [2 x i8] c"a\00", section "llvm.metadata"
@array = addrspace(1) global [10 x i32] zeroinitializer

; CASE: @is_constant: [3,4] -> <0,1,0>
define <3 x i1> @is_constant(i32 %x) {
  %a = call i1 @llvm.is.constant.i32(i32 %x)
  %b = call i1 @llvm.is.constant.f32(float 2.0)
  %c = call i1 @llvm.is.constant.p1(ptr addrspace(1) @array)
  %v = insertelement <3 x i1> poison, i1 %a, i32 0
  %w = insertelement <3 x i1> %v, i1 %b, i32 1
  %r = insertelement <3 x i1> %w, i1 %c, i32 2
  ret <3 x i1> %r
}

; CASE: @unknown_size: [1] -> {-1,0}
define {i64, i32} @unknown_size(ptr %p) {
  %most = call i64 @llvm.objectsize.i64.p0(ptr %p, i1 false, i1 true, i1 false)
  %least = call i32 @llvm.objectsize.i32.p0(ptr %p, i1 true, i1 true, i1 false)
  %half = insertvalue {i64, i32} poison, i64 %most, 0
  %r = insertvalue {i64, i32} %half, i32 %least, 1
  ret {i64, i32} %r
}

; CASE: @known_size: -> 28
define i64 @known_size() {
  %p = getelementptr [10 x i32], ptr addrspace(1) @array, i32 0, i32 3
  %r = call i64 @llvm.objectsize.i64.p1(ptr addrspace(1) %p, i1 false, i1 true, i1 false)
  ret i64 %r
}

; CASE: @copies: [3,4] -> [3,4]
define i32 @copies(i32 %x) {
  %slot = alloca i32, addrspace(5)
  %a = call ptr addrspace(5) @llvm.launder.invariant.group.p5(ptr addrspace(5) %slot)
  %b = call ptr addrspace(5) @llvm.strip.invariant.group.p5(ptr addrspace(5) %a)
  %c = call ptr addrspace(5) @llvm.ptr.annotation.p5.p4(ptr addrspace(5) %b, ptr addrspace(4) @text, ptr addrspace(4) @text, i32 1, ptr addrspace(4) null)
  %y = call i32 @llvm.annotation.i32.p4(i32 %x, ptr addrspace(4) @text, ptr addrspace(4) @text, i32 2)
  %z = call i32 @llvm.expect.with.probability.i32(i32 %y, i32 1, double 0.75)
  store i32 %z, ptr addrspace(5) %c
  %mark = call ptr @llvm.invariant.start.p5(i64 4, ptr addrspace(5) %slot)
  %r = load i32, ptr addrspace(5) %slot
  call void @llvm.invariant.end.p5(ptr %mark, i64 4, ptr addrspace(5) %slot)
  call void @llvm.codeview.annotation(metadata !{})
  call void @llvm.debugtrap()
  ret i32 %r
}

; CASE: @checks_stay: -> 1
define i1 @checks_stay() {
  %a = call i1 @llvm.allow.runtime.check(metadata !"bounds")
  %b = call i1 @llvm.allow.ubsan.check(i8 7)
  %r = and i1 %a, %b
  ret i1 %r
}

; Fused, the result would be 2^-24.
; CASE: @fence: 0x3f800800 -> 0.0
define float @fence(float %x) {
  %square = fmul contract float %x, %x
  %rounded = call float @llvm.arithmetic.fence.f32(float %square)
  %r = fadd contract float %rounded, 0xBFF0020000000000
  ret float %r
}
