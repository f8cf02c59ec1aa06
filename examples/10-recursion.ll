; Calls and the stack. %n must outlive the call, so it goes in a callee-saved register, which the prologue
; saves with the return address. The wave goes as deep as its deepest lane.
;
; CASE: [0,1,5,10] -> [1,1,120,3628800]
define i32 @factorial(i32 %n) {
entry:
  %is_base = icmp ule i32 %n, 1
  br i1 %is_base, label %done, label %recurse
recurse:
  %less = sub i32 %n, 1
  %smaller = call i32 @factorial(i32 %less)
  %product = mul i32 %smaller, %n
  br label %done
done:
  %result = phi i32 [ 1, %entry ], [ %product, %recurse ]
  ret i32 %result
}
