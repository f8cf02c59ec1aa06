; Operations stay on their side of a change of the rounding mode, and round as it says.
; RUN: for cpu in gfx1100 gfx900 gfx942; do for o in -O0 -O2; do \
; RUN:   minigcn-run -mcpu=$cpu $o -verify-machineinstrs --cases %s && minigcn-run -mcpu=$cpu $o --compare %s || exit 1; \
; RUN: done; done
; RUN: minigcn %s -o whole.s && minigcn -stop-after=connect-blocks %s -o ssa.mir
; RUN: minigcn -start-after=connect-blocks ssa.mir | cmp - whole.s
target triple = "amdgcn-amd-amdhsa"

; CASE: @interval: 1.0, 0x1p-30 -> <1.0,0x1.000002p0,1.0>
; CASE: @interval: 1.0, -1.0 -> <-0.0,0.0,0.0>
define <3 x float> @interval(float %a, float %b) {
  call void @llvm.set.rounding(i32 3)
  %low = fadd float %a, %b
  call void @llvm.set.rounding(i32 2)
  %high = fadd float %a, %b
  call void @llvm.set.rounding(i32 1)
  %near = fadd float %a, %b
  %x = insertelement <3 x float> poison, float %low, i32 0
  %y = insertelement <3 x float> %x, float %high, i32 1
  %z = insertelement <3 x float> %y, float %near, i32 2
  ret <3 x float> %z
}

; The sum is the same on every trip, but its rounding is not.
; CASE: @in_a_loop: 1.0, 0x1p-30, 2 -> 0x7f000001
define i32 @in_a_loop(float %a, float %b, i32 inreg %count) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %more, %loop ]
  %sum = fadd float %a, %b
  %bits = bitcast float %sum to i32
  %more = add i32 %total, %bits
  call void @llvm.amdgcn.s.setreg(i32 2049, i32 1)
  %next = add i32 %i, 1
  %limit = and i32 %count, 7
  %again = icmp ult i32 %next, %limit
  br i1 %again, label %loop, label %done
done:
  call void @llvm.amdgcn.s.setreg(i32 2049, i32 0)
  ret i32 %more
}

define void @set(i32 %mode) noinline {
  call void @llvm.set.rounding(i32 %mode)
  ret void
}

; CASE: @through_calls: 1.0, 0x1p-60 -> 0x1p-52
define double @through_calls(double %a, double %b) {
  %near = fadd double %a, %b
  call void @set(i32 2)
  %high = fadd double %a, %b
  call void @set(i32 1)
  %r = fsub double %high, %near
  ret double %r
}

; A negative number goes toward zero when it is rounded upward.
; CASE: @from_long: [-0x100000001,0x100000001,-5] -> [-0x1p32,0x1.000002p32,-5.0]
define float @from_long(i64 %n) {
  call void @llvm.set.rounding(i32 2)
  %r = sitofp i64 %n to float
  call void @llvm.set.rounding(i32 1)
  ret float %r
}

; CASE: @from_wide: [-0x100000001,0x100000001] -> [-0x1.00000000fffffp132,0x1.0000000100001p132]
define double @from_wide(i64 %n) {
  %long = sext i64 %n to i256
  %high = shl i256 %long, 100
  %odd = or i256 %high, 1
  call void @llvm.set.rounding(i32 2)
  %r = sitofp i256 %odd to double
  call void @llvm.set.rounding(i32 1)
  ret double %r
}

; This one names its own rounding.
; CASE: @stated: 0x1.001p0 -> 1.0
define half @stated(float %x) {
  call void @llvm.set.rounding(i32 2)
  %r = call half @llvm.fptrunc.round.f16.f32(float %x, metadata !"round.tonearest")
  call void @llvm.set.rounding(i32 1)
  ret half %r
}

; These are worked out by way of floats, but their results do not depend on the mode.
; CASE: @exact: [-1,-2,0x7fffffff], [3,0x7fffffff,0x01000001], 6.0 -> [0x55555555,2,127]
define i32 @exact(i32 %a, i32 %b, float %x) {
  call void @llvm.set.rounding(i32 2)
  %q = udiv i32 %a, %b
  call void @llvm.set.rounding(i32 3)
  %rest = frem float %x, 3.0
  call void @llvm.set.rounding(i32 1)
  %bits = bitcast float %rest to i32
  %r = add i32 %q, %bits
  ret i32 %r
}

; CASE: @overflow: [65520.0,-1e9,inf] -> [65504.0,-65504.0,inf]
define half @overflow(float %x) {
  call void @llvm.amdgcn.s.setreg(i32 1473, i32 1)
  %r = fptrunc float %x to half
  call void @llvm.amdgcn.s.setreg(i32 1473, i32 0)
  ret half %r
}

; A division must put back the denormal mode that the kernel has set, not the one that it started in.
; CASE: @denormals: f32[0x1p-140,2.0]; grid 1 -> f32[0x1p-141,0x1p-139]
define amdgpu_kernel void @denormals(ptr addrspace(1) %p) "denormal-fp-math-f32"="preserve-sign" {
  %second = getelementptr float, ptr addrspace(1) %p, i32 1
  %a = load float, ptr addrspace(1) %p
  %b = load float, ptr addrspace(1) %second
  call void @llvm.amdgcn.s.setreg(i32 2305, i32 3)
  %quotient = fdiv float %a, %b
  %product = fmul float %a, %b
  store float %quotient, ptr addrspace(1) %p
  store float %product, ptr addrspace(1) %second
  ret void
}
