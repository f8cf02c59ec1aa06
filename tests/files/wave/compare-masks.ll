; RUN: for cpu in gfx1100 gfx900 gfx942; do minigcn-run -mcpu=$cpu -verify-machineinstrs --cases %s || exit 1; done

; CASE: @signed_less: [-1,5,_,2], [0,0,_,3] -> [9,9,_,9]
define i64 @signed_less(i16 %a, i16 %b) {
  %r = call i64 @llvm.amdgcn.icmp.i64.i16(i16 %a, i16 %b, i32 40)
  ret i64 %r
}

; CASE: @unordered_or_greater: [nan,1.0,3.0] -> [5,5,5]
define i32 @unordered_or_greater(float %a) {
  %r = call i32 @llvm.amdgcn.fcmp.i32.f32(float %a, float 2.0, i32 10)
  ret i32 %r
}
