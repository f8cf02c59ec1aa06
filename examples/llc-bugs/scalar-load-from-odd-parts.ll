; llc 22 reaches 16 * i as a base of 2 * i and an soffset of 14 * i. By the manual, a scalar load drops the low two
; bits of each, so for an odd i it reads the word before.
; CASE: i16[iota*32], 1 -> 9
target triple = "amdgcn-amd-amdhsa"

define i16 @f(ptr addrspace(4) inreg %table, i32 inreg %number) {
  %i = and i32 %number, 3
  %near = getelementptr [2 x i8], ptr addrspace(4) %table, i32 %i
  %first = load i16, ptr addrspace(4) %near, align 2
  %far = getelementptr [16 x i8], ptr addrspace(4) %table, i32 %i
  %second = load i16, ptr addrspace(4) %far, align 16
  %sum = add i16 %first, %second
  ret i16 %sum
}
