; llc 22 drops the mask as if for a 24-bit multiply, and then uses `v_mad_u64_u32`, which reads all 32 bits.
; CASE: 0x1000002 -> 0x2fffffd
target triple = "amdgcn-amd-amdhsa"

define i64 @f(i64 %x) {
  %low = and i64 %x, 16777215
  %product = mul i64 %low, 16777215
  %sum = add i64 %product, 16777215
  ret i64 %sum
}
