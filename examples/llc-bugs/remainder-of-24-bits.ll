; llc 22 divides numbers of 24 bits as floats, and corrects the quotient only upward. When the product with the
; reciprocal rounds up to the next whole number, the remainder comes out as 0xffffff.
; CASE: [0xfffffe,0xfffffe,0xfffffd], [3,7,11] -> [2,6,2]
target triple = "amdgcn-amd-amdhsa"

define i32 @f(i32 %a, i32 %b) {
  %dividend = and i32 %a, 16777215
  %divisor = and i32 %b, 255
  %remainder = urem i32 %dividend, %divisor
  ret i32 %remainder
}
