; Lanes work together: each learns how many lanes before it hold a positive number. A compare already gives a
; mask with a bit for each lane, so the ballot costs nothing.
;
; CASE: [5,-1,7,0,2,9] -> [0,1,1,2,2,3]
define i32 @rank(i32 %x) {
  %positive = icmp sgt i32 %x, 0
  %mask = call i64 @llvm.amdgcn.ballot.i64(i1 %positive)
  %halves = bitcast i64 %mask to <2 x i32>
  %low = extractelement <2 x i32> %halves, i32 0
  %high = extractelement <2 x i32> %halves, i32 1
  %among_low = call i32 @llvm.amdgcn.mbcnt.lo(i32 %low, i32 0)
  %before = call i32 @llvm.amdgcn.mbcnt.hi(i32 %high, i32 %among_low)
  ret i32 %before
}
