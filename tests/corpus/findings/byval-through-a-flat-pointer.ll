; The callee's copy is on the stack, so a flat pointer to it needs the private aperture.
; CASE: [10,11,12,13]; group 1; grid 1 -> [23,11,12,13]
define internal i32 @take(ptr byval([2 x i32]) %pair, ptr byval(i32) align 64 %far) noinline {
  %second = getelementptr i32, ptr %pair, i32 1
  %a = load i32, ptr %second
  %b = load i32, ptr %far
  store i32 0, ptr %second
  %sum = add i32 %a, %b
  ret i32 %sum
}

define amdgpu_kernel void @f(ptr %words) {
  %slot = alloca i32, align 64, addrspace(5)
  store i32 11, ptr addrspace(5) %slot
  %far = addrspacecast ptr addrspace(5) %slot to ptr
  %pair = getelementptr i32, ptr %words, i32 1
  %sum = call i32 @take(ptr byval([2 x i32]) %pair, ptr byval(i32) align 64 %far)
  store i32 %sum, ptr %words
  ret void
}
