; Wide integers in vectors, aggregates, memory, phis and calls. The same cases hold for llc's code, which shows
; that the layouts and the calling conventions are LLVM's.
; RUN: minigcn-run --quiet --cases -verify-machineinstrs %s
; RUN: minigcn-run --quiet --cases -verify-machineinstrs -O0 -mcpu=gfx900 %s
; RUN: minigcn-run --quiet --compare -mattr=+wavefrontsize64 %s
; RUN: llc -mcpu=gfx1100 -filetype=obj %s -o llc.o
; RUN: minigcn-run --quiet --cases --code llc.o %s
; What is printed reads back.
; RUN: minigcn -run-pass=fold %s > printed.ll
; RUN: grep '^; CASE' %s >> printed.ll
; RUN: minigcn-run --quiet --cases printed.ll
target triple = "amdgcn-amd-amdhsa"

@table = addrspace(4) constant {i8, i136, [2 x i160]}
    {i8 1, i136 -2, [2 x i160] [i160 u0x1122334455667788990011223344556677889900, i160 s0x8000000000000000000000000000000001]}

; CASE: @initializer: [0,1] -> [{-2,0x1122334455667788990011223344556677889900},{-2,0xffffff8000000000000000000000000000000001}]
define {i136, i160} @initializer(i256 %i) {
  %p = getelementptr {i8, i136, [2 x i160]}, ptr addrspace(4) @table, i32 0, i32 1
  %q = getelementptr {i8, i136, [2 x i160]}, ptr addrspace(4) @table, i32 0, i32 2, i256 %i
  %a = load i136, ptr addrspace(4) %p
  %b = load i160, ptr addrspace(4) %q
  %half = insertvalue {i136, i160} poison, i136 %a, 0
  %r = insertvalue {i136, i160} %half, i160 %b, 1
  ret {i136, i160} %r
}

; A store writes only its own bytes, with zeros above the value.
; CASE: @store: u8[9*19], [-1] -> u8[255*16,7,9,9]
define void @store(ptr addrspace(1) %p, i131 %x) {
  store i131 %x, ptr addrspace(1) %p, align 1
  ret void
}

; Five scalars on either side, but not the same five.
; CASE: @bitcast: [<1,0,0,0,0x4000000>] -> 0x4000000000000000000000000000000001
define i135 @bitcast(<5 x i27> %v) {
  %r = bitcast <5 x i27> %v to i135
  ret i135 %r
}

; CASE: @elements: <10,-20,30>, [0,1,2] -> [<30,-1>,<30,10>,<-1,10>]
define <2 x i160> @elements(<3 x i160> %v, i32 %i) {
  %all = insertelement <3 x i160> %v, i160 -1, i32 %i
  %r = shufflevector <3 x i160> %all, <3 x i160> %v, <2 x i32> <i32 2, i32 0>
  ret <2 x i160> %r
}

; CASE: @reduce: <0x10000000000000000,0x10000000000000000,3> -> 0x300000000000000000000000000000000
define i192 @reduce(<3 x i192> %v) {
  %r = call i192 @llvm.vector.reduce.mul.v3i192(<3 x i192> %v)
  ret i192 %r
}

; CASE: @factorial: [1,5,40] -> [1,120,815915283247897734345611269596115894272000000000]
define i192 @factorial(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [1, %entry], [%next, %loop]
  %product = phi i192 [1, %entry], [%more, %loop]
  %factor = zext i32 %i to i192
  %more = mul i192 %product, %factor
  %next = add i32 %i, 1
  %done = icmp uge i32 %i, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i192 %more
}

; CASE: @switch: [1,0x100000000000000000000000000000001,-1,2] -> [10,20,30,0]
define i32 @switch(i130 %x) {
  switch i130 %x, label %other [i130 1, label %a
                                i130 340282366920938463463374607431768211457, label %b
                                i130 -1, label %c]
a:
  ret i32 10
b:
  ret i32 20
c:
  ret i32 30
other:
  ret i32 0
}

; CASE: @extended: [-3,4] -> [-2,5]
define signext i136 @extended(i136 %x) {
  %r = add i136 %x, 1
  ret i136 %r
}

; Its last argument and its result travel through memory.
define <5 x i200> @large(<5 x i200> %v, i200 %x) noinline {
  %r = insertelement <5 x i200> %v, i200 %x, i32 4
  ret <5 x i200> %r
}

; CASE: @caller: [-7,8] -> [-7,8]
define i200 @caller(i200 %x) {
  %v = call <5 x i200> @large(<5 x i200> zeroinitializer, i200 %x)
  %r = extractelement <5 x i200> %v, i32 4
  ret i200 %r
}

; CASE: @kernel: 1, -5, <2,3>, i256[0]; grid 1 -> i256[-15]
define amdgpu_kernel void @kernel(i8 %pad, i160 %x, <2 x i256> %v, ptr addrspace(1) %out) {
  %a = sext i160 %x to i256
  %b = extractelement <2 x i256> %v, i32 1
  %r = mul i256 %a, %b
  store i256 %r, ptr addrspace(1) %out, align 4
  ret void
}

; A bit-field is set in a fresh variable, as clang does it at -O0, and the rest is never written.
; CASE: @bit_field: [5,6] -> [5,6]
define i32 @bit_field(i32 %x) {
  %slot = alloca i160, addrspace(5)
  %old = load i160, ptr addrspace(5) %slot
  %rest = and i160 %old, u0xFF00000000FFFFFFFFFFFFFFFFFFFFFFFFFFFFFF
  %wide = zext i32 %x to i160
  %up = shl i160 %wide, 120
  %new = or i160 %rest, %up
  store i160 %new, ptr addrspace(5) %slot
  %byte = getelementptr i8, ptr addrspace(5) %slot, i32 15
  %r = load i32, ptr addrspace(5) %byte, align 1
  ret i32 %r
}

; CASE: @filled: -> -1
define i256 @filled() {
  %slot = alloca i256, addrspace(5)
  call void @llvm.memset.p5.i32(ptr addrspace(5) %slot, i8 -1, i32 32, i1 false)
  %r = load i256, ptr addrspace(5) %slot
  ret i256 %r
}
