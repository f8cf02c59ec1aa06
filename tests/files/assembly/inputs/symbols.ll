target triple = "amdgcn-amd-amdhsa"

@"a counter" = addrspace(1) global i32 1
@zeros = internal addrspace(1) global [4 x i32] zeroinitializer
@pointer = addrspace(4) constant ptr addrspace(1) @zeros
@text = private addrspace(4) constant [4 x i8] c"a;\0A\00"

define internal i32 @callee(i32 %x) noinline {
  %index = and i32 %x, 3
  %at = getelementptr i8, ptr addrspace(4) @text, i32 %index
  %byte = load i8, ptr addrspace(4) %at
  %r = zext i8 %byte to i32
  ret i32 %r
}

define amdgpu_kernel void @kernel(ptr addrspace(1) %out, i32 %x) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %count = load i32, ptr addrspace(1) @"a counter"
  %zeros = load ptr addrspace(1), ptr addrspace(4) @pointer
  %zero = load i32, ptr addrspace(1) %zeros
  %byte = call i32 @callee(i32 %x)
  %sum = add i32 %count, %zero
  %r = add i32 %sum, %byte
  %place = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %r, ptr addrspace(1) %place
  ret void
}
