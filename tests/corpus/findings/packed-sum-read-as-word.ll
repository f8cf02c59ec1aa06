; The sum of two pairs of halves is not the sum of two words, even when it is read as one.
; CASE: @index: lanes[0x1000], [<5,7>] -> [0x1c0010]
; CASE: [<5,7>], [1] -> [0x70004]
define i64 @index(ptr addrspace(1) %base, <2 x i16> %pair) {
  %sum = add nsw <2 x i16> %pair, <i16 -1, i16 0>
  %word = bitcast <2 x i16> %sum to i32
  %place = getelementptr i32, ptr addrspace(1) %base, i32 %word
  %to = ptrtoint ptr addrspace(1) %place to i64
  %from = ptrtoint ptr addrspace(1) %base to i64
  %distance = sub i64 %to, %from
  ret i64 %distance
}

define i32 @f(<2 x i16> %pair, i1 %wanted) {
entry:
  %sum = add <2 x i16> %pair, <i16 -1, i16 0>
  %word = bitcast <2 x i16> %sum to i32
  %pointer = inttoptr i32 %word to ptr addrspace(3)
  br i1 %wanted, label %use, label %none
use:
  %number = ptrtoint ptr addrspace(3) %pointer to i32
  ret i32 %number
none:
  ret i32 0
}
