; Small arguments share a preloaded word, and the one that no longer fits is loaded as usual. The simulator's seed
; decides whether the firmware preloads them or the prologue does.
; RUN: minigcn -mcpu=gfx942 %s | grep 'user_sgpr_kernarg_preload_length 12$'
; RUN: minigcn-run -mcpu=gfx942 -verify-machineinstrs --compare --trials 12 %s
; RUN: minigcn -mcpu=gfx1100 %s | not grep preload
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @f(ptr addrspace(1) inreg %out, i1 inreg %a, i8 inreg %b, half inreg %c, <3 x i8> inreg %d,
                             i64 inreg %e, <4 x i32> inreg %f, <4 x i32> inreg %g) {
  %a.wide = zext i1 %a to i32
  %b.wide = sext i8 %b to i32
  %1 = insertvalue {i32, i32, half, <3 x i8>, i64, <4 x i32>, <4 x i32>} zeroinitializer, i32 %a.wide, 0
  %2 = insertvalue {i32, i32, half, <3 x i8>, i64, <4 x i32>, <4 x i32>} %1, i32 %b.wide, 1
  %3 = insertvalue {i32, i32, half, <3 x i8>, i64, <4 x i32>, <4 x i32>} %2, half %c, 2
  %4 = insertvalue {i32, i32, half, <3 x i8>, i64, <4 x i32>, <4 x i32>} %3, <3 x i8> %d, 3
  %5 = insertvalue {i32, i32, half, <3 x i8>, i64, <4 x i32>, <4 x i32>} %4, i64 %e, 4
  %6 = insertvalue {i32, i32, half, <3 x i8>, i64, <4 x i32>, <4 x i32>} %5, <4 x i32> %f, 5
  %7 = insertvalue {i32, i32, half, <3 x i8>, i64, <4 x i32>, <4 x i32>} %6, <4 x i32> %g, 6
  store {i32, i32, half, <3 x i8>, i64, <4 x i32>, <4 x i32>} %7, ptr addrspace(1) %out
  ret void
}
