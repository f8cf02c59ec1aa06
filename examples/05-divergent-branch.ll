; One step of the Collatz sequence. Lanes disagree at the branch, and a wave has one program counter, so it
; runs both sides in turn. The exec mask says which lanes each side is for.
;
; CASE: [1,2,3,4] -> [4,1,10,2]
; CASE: [_,6,_,8] -> [_,3,_,4]
define i32 @collatz_step(i32 %n) {
entry:
  %is_odd = trunc i32 %n to i1
  br i1 %is_odd, label %odd, label %even
odd:
  %triple = mul i32 %n, 3
  %up = add i32 %triple, 1
  br label %join
even:
  %down = lshr i32 %n, 1
  br label %join
join:
  %next = phi i32 [ %up, %odd ], [ %down, %even ]
  ret i32 %next
}
