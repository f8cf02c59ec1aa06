; Counts the digits of a number. Lanes leave the loop on different trips and wait in a mask. %count is the same
; in all lanes inside the loop, but not after it: each lane needs the value of its own last trip.
;
; CASE: [7,42,1000,4294967295] -> [1,2,4,10]
define i32 @digits(i32 %n) {
entry:
  br label %loop
loop:
  %rest = phi i32 [ %n, %entry ], [ %shorter, %loop ]
  %before = phi i32 [ 0, %entry ], [ %count, %loop ]
  %count = add i32 %before, 1
  %shorter = udiv i32 %rest, 10
  %again = icmp ne i32 %shorter, 0
  br i1 %again, label %loop, label %done
done:
  ret i32 %count
}
