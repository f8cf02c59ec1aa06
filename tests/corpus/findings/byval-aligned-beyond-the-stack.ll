; The stack is aligned to 16 bytes, but the callee was promised 64.
; CASE: [5,6] -> [5,6]
define internal i32 @callee(ptr addrspace(5) byval(i32) align 64 %copy) noinline {
  %address = ptrtoint ptr addrspace(5) %copy to i32
  %misalignment = and i32 %address, 63
  %value = load i32, ptr addrspace(5) %copy
  %sum = add i32 %value, %misalignment
  ret i32 %sum
}

define i32 @f(i32 %x) {
  %slot = alloca i32, align 64, addrspace(5)
  store i32 %x, ptr addrspace(5) %slot
  %result = call i32 @callee(ptr addrspace(5) byval(i32) align 64 %slot)
  ret i32 %result
}
