; llc 22 counts the leading zeros of the whole word with `v_clz_i32_u32`, and does not take 16 off.
; CASE: 2036 -> 5
target triple = "amdgcn-amd-amdhsa"

define i16 @f(i16 %x) {
  %is_zero = icmp eq i16 %x, 0
  %count = call i16 @llvm.ctlz(i16 %x, i1 false)
  %result = select i1 %is_zero, i16 -1, i16 %count
  ret i16 %result
}
