; Tokens end where LLVM ends them, and every number may be written in the ways that LangRef allows.
; RUN: llvm-as %s -o /dev/null
; RUN: minigcn -stop-after=parse %s | FileCheck %s
target datalayout = "A5-G1"

; CHECK: @table = addrspace(1) global [4 x i32] zeroinitializer, align 32
@table = addrspace("G") global [u0x4 x i32] zeroinitializer, align u0x20

; CHECK: define amdgpu_kernel void @f(<4 x i32> %0, float %y) !reqd_work_group_size !{i32 16, i32 1, i32 1}
define cc91 void@f(<4x i32>%0, float%y) !reqd_work_group_size ! 0 {
; CHECK: extractelement <4 x i32> %0, i32 1
  %x = extractelement <4x i32>%0,i32 1
; An s0x literal is sign-extended from its highest set bit.
; CHECK: add i32 -8, 8
  %a = add i32 s0x08, u0x08
; CHECK: add i32 -1, %x
  %b = add i32-1,%x
; CHECK: fadd float -1.5, 2.0
  %c = fadd float-1.5,+2.e0
; CHECK: bitcast <4 x i32> %0 to i128
  %d = bitcast <4 x i32> %0to i128
; CHECK: fptrunc double 1.0 to float
  %e = fptrunc double 1.0to float
; CHECK: fdiv float %y, %y, !fpmath !{float 2.5}
  %f = fdiv float %y, %y, !\66pmath !{ /* } */ float 2.5 }
; CHECK: alloca i8, align 1, addrspace(5)
  %g = alloca i8, addrspace("A")
  ret void
}

!0 = distinct !{i64 u0x10, i32 1, i32 1}
