; Folding joins all three constants, so the field is no longer its base plus one of them.
; CASE: [10,11,12,13,14] -> 13
define i32 @f(ptr %base) {
  %number = ptrtoint ptr %base to i64
  %first = add nuw i64 %number, 4
  %second = add nuw i64 %first, 4
  %pointer = inttoptr i64 %second to ptr
  %field = getelementptr inbounds i32, ptr %pointer, i64 1
  %value = load i32, ptr %field
  ret i32 %value
}
