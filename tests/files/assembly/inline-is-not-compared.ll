; The interpreter checks a text of comments, and plain integer moves and arithmetic. Any other is not compared.
; RUN: minigcn-run --compare --function plain %s
; RUN: minigcn-run --compare --function other %s > report 2>&1 || status=$?; test $status = 77
; RUN: FileCheck %s < report
; CHECK: the interpreter gives no meaning to 'v_mul_f32' in inline assembly
module asm "; only a comment"

define i32 @plain(i32 %x, i32 %y) {
  %same = call i32 asm "", "=v,0"(i32 %x)
  %r = call i32 asm "v_xor_b32 $0, 5, $1 ; first\0Av_and_b32 $0, $0, $2", "=&v,v,v"(i32 %same, i32 %y)
  ret i32 %r
}

define float @other(float %x) {
  %r = call float asm "v_mul_f32 $0, $1, $1", "=v,v"(float %x)
  ret float %r
}
