; All lanes take the same number of trips, so the counter lives in an SGPR and the loop is an ordinary scalar
; branch. The exec mask is never touched.
;
; CASE: [1,2,3,-1], 5 -> [1,32,243,-1]
define amdgpu_gfx i32 @power(i32 %base, i32 inreg %exponent) {
entry:
  br label %loop
loop:
  %trip = phi i32 [ 0, %entry ], [ %next, %loop ]
  %product = phi i32 [ 1, %entry ], [ %larger, %loop ]
  %larger = mul i32 %product, %base
  %next = add i32 %trip, 1
  %again = icmp ult i32 %next, %exponent
  br i1 %again, label %loop, label %done
done:
  ret i32 %larger
}
