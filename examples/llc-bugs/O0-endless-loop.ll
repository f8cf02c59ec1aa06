; At -O0, llc 22 reads %count from one lane of a VGPR and writes %next to another, so the inner loop never ends.
; CASE: -> 4
target triple = "amdgcn-amd-amdhsa"

define i32 @f() {
entry:
  br i1 false, label %inner, label %outer
inner:
  %count = phi i32 [ 0, %entry ], [ %next, %inner ], [ %total, %outer ]
  %next = add i32 %count, 1
  %stays = icmp ult i32 %next, 3
  %leaves = xor i1 %stays, true
  br i1 %leaves, label %outer, label %inner
outer:
  %total = phi i32 [ %next, %inner ], [ 0, %entry ]
  %again = icmp ult i32 %total, 4
  br i1 %again, label %inner, label %done
done:
  ret i32 %total
}
