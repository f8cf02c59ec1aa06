; Each reduction, for a whole wave and for part of one, and against llc's loop.
; RUN: for t in -mcpu=gfx1100 '-mcpu=gfx1100 -mattr=+wavefrontsize64' -mcpu=gfx942; do \
; RUN:   minigcn-run $t -verify-machineinstrs --compare %s && minigcn-run $t -O0 --compare %s && \
; RUN:   llc $t -filetype=obj %s -o llc.o && minigcn-run $t --compare --code llc.o %s || exit 1; \
; RUN: done
; RUN: minigcn-run --cases %s
target triple = "amdgcn-amd-amdhsa"

; CASE: @reduce_umin: [5,_,-1,3] -> [3,_,3,3]
define i32 @reduce_umin(i32 %x) {
  %r = call i32 @llvm.amdgcn.wave.reduce.umin.i32(i32 %x, i32 1)
  ret i32 %r
}

; CASE: @reduce_umax: [5,_,-1,3] -> [-1,_,-1,-1]
define i64 @reduce_umax(i64 %x) {
  %r = call i64 @llvm.amdgcn.wave.reduce.umax.i64(i64 %x, i32 1)
  ret i64 %r
}

; CASE: @reduce_min: [5,-1] -> [-1,-1]
define i64 @reduce_min(i64 %x) {
  %r = call i64 @llvm.amdgcn.wave.reduce.min.i64(i64 %x, i32 1)
  ret i64 %r
}

; CASE: @reduce_max: [-5*31,-1] -> -1
define i32 @reduce_max(i32 %x) {
  %r = call i32 @llvm.amdgcn.wave.reduce.max.i32(i32 %x, i32 1)
  ret i32 %r
}

; CASE: @reduce_and: [6,3] -> [2,2]
define i32 @reduce_and(i32 %x) {
  %r = call i32 @llvm.amdgcn.wave.reduce.and.i32(i32 %x, i32 1)
  ret i32 %r
}

; CASE: @reduce_or: [6,3] -> [7,7]
define i64 @reduce_or(i64 %x) {
  %r = call i64 @llvm.amdgcn.wave.reduce.or.i64(i64 %x, i32 1)
  ret i64 %r
}

; CASE: @reduce_xor: [6,3,3,3] -> [5,5,5,5]
define i32 @reduce_xor(i32 %x) {
  %r = call i32 @llvm.amdgcn.wave.reduce.xor.i32(i32 %x, i32 1)
  ret i32 %r
}

; CASE: @reduce_add: [1*16,0xffffffff*16] -> 0x1000000000
; CASE: @reduce_add: [7,7,1] -> [15,15,15]
define i64 @reduce_add(i64 %x) {
  %r = call i64 @llvm.amdgcn.wave.reduce.add.i64(i64 %x, i32 1)
  ret i64 %r
}

; CASE: @reduce_sub: [7,7,1] -> [-15,-15,-15]
define i32 @reduce_sub(i32 %x) {
  %r = call i32 @llvm.amdgcn.wave.reduce.sub.i32(i32 %x, i32 1)
  ret i32 %r
}

; CASE: @reduce_fmin: [nan,2.0,-1.0] -> [-1.0,-1.0,-1.0]
define float @reduce_fmin(float %x) {
  %r = call float @llvm.amdgcn.wave.reduce.fmin.f32(float %x, i32 1)
  ret float %r
}

; CASE: @reduce_fmax: [2.0*31,nan] -> 2.0
define float @reduce_fmax(float %x) {
  %r = call float @llvm.amdgcn.wave.reduce.fmax.f32(float %x, i32 1)
  ret float %r
}

; CASE: @reduce_fadd: [0.5*31,4.0] -> 19.5
define float @reduce_fadd(float %x) {
  %r = call float @llvm.amdgcn.wave.reduce.fadd.f32(float %x, i32 1)
  ret float %r
}

; CASE: @reduce_fsub: [0.5,0.5,4.0] -> [-5.0,-5.0,-5.0]
define float @reduce_fsub(float %x) {
  %r = call float @llvm.amdgcn.wave.reduce.fsub.f32(float %x, i32 1)
  ret float %r
}

; CASE: @uniform: [0], 3; grid 5; group 5 -> [15]
define amdgpu_kernel void @uniform(ptr addrspace(1) %out, i32 %x) {
  %r = call i32 @llvm.amdgcn.wave.reduce.add.i32(i32 %x, i32 0)
  store i32 %r, ptr addrspace(1) %out
  ret void
}
