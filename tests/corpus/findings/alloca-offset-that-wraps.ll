; The two constant steps add up to 2^32, which is no step at all and no multiple of the stride.
; CASE: [0,1,2,3] -> [0,3,6,9]
define i8 @f(i32 %index) {
  %rows = alloca [4 x [3 x i8]], addrspace(5)
  store i96 u0x0b0a09080706050403020100, ptr addrspace(5) %rows, align 1
  %away = getelementptr i8, ptr addrspace(5) %rows, i32 -2147483648
  %back = getelementptr i8, ptr addrspace(5) %away, i32 -2147483648
  %row = getelementptr inbounds [3 x i8], ptr addrspace(5) %back, i32 %index
  %byte = load i8, ptr addrspace(5) %row
  ret i8 %byte
}
