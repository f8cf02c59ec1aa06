; The hardware has no 64-bit vector add and no integer division. Legalization builds the division from a float
; reciprocal and two corrections, and selection splits the add into two halves with a carry.
;
; CASE: [0xffffffff,10], [7,100], [7,9] -> [0x100000000,21]
define i64 @add_quotient(i64 %total, i32 %a, i32 %b) {
  %quotient = udiv i32 %a, %b
  %wide = zext i32 %quotient to i64
  %sum = add i64 %total, %wide
  ret i64 %sum
}
