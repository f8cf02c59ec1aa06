; Only the whole address is aligned. A scalar load drops the low two bits of each part, so the 2 cannot be its offset.
; CASE: 0x1002; open; at 0x1000 [1,2] -> 2
define i32 @f(ptr addrspace(4) inreg %base) {
  %place = getelementptr i8, ptr addrspace(4) %base, i32 2
  %word = load i32, ptr addrspace(4) %place, align 4
  ret i32 %word
}
