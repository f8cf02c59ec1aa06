; llc divides i128 a bit at a time, which takes thousands of instructions for one step of the IR.
; RUN: llc -mcpu=gfx1100 -filetype=obj %s -o llc.o
; RUN: minigcn-run --only=simulator --code llc.o %s '<1,2,3,4>' > code && minigcn-run --only=interpreter %s '<1,2,3,4>' > ir && cmp code ir
; RUN: minigcn-run --compare --code llc.o %s
target triple = "amdgcn-amd-amdhsa"

define <4 x i128> @f(<4 x i128> %x) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %old = phi <4 x i128> [%x, %entry], [%new, %loop]
  %great = or <4 x i128> %old, splat (i128 u0x80000000000000000000000000000000)
  %new = urem <4 x i128> %great, splat (i128 1000003)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 100
  br i1 %more, label %loop, label %done
done:
  ret <4 x i128> %new
}
