; The same operation is scalar where its operands are in SGPRs, and vector where one is not.
; RUN: minigcn -print-after=dag-select -filetype=null %s 2>&1 | FileCheck %s
; CHECK: mul {{.*}}=> s_mul_i32
; CHECK: mul {{.*}}=> v_mul_lo_u32
define i32 @f(i32 inreg %a, i32 inreg %b, i32 %c) {
  %scalar = mul i32 %a, %b
  %vector = mul i32 %scalar, %c
  ret i32 %vector
}
