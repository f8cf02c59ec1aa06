; The callee finds each argument at the next multiple of 4 bytes, a byval one's bytes too.
; RUN: %S/inputs/everywhere.sh %s llc
; RUN: minigcn-run --compare %s
; CASE: @f: [1,2], [30,40] -> [4338,4349]
; CASE: @through_pointer: [1,2] -> [8,9]
; CASE: @recursive: [0,1,3] -> [0,1,6]
target triple = "amdgcn-amd-amdhsa"

define internal ptr @next(ptr %list, i32 %size) alwaysinline {
  %slot = load ptr, ptr %list
  %after = getelementptr i8, ptr %slot, i32 %size
  store ptr %after, ptr %list
  ret ptr %slot
}

; An i8, an i64, a {i16, i32}, and the first of them again.
define i32 @mixed(i32 %first, ...) {
  %room = alloca [2 x ptr], addrspace(5)
  %list = addrspacecast ptr addrspace(5) %room to ptr
  %copy = getelementptr ptr, ptr %list, i32 1
  call void @llvm.va_start.p0(ptr %list)
  call void @llvm.va_copy.p0(ptr %copy, ptr %list)
  %byte.at = call ptr @next(ptr %list, i32 4)
  %long.at = call ptr @next(ptr %list, i32 8)
  %pair.at = call ptr @next(ptr %list, i32 8)
  %again.at = call ptr @next(ptr %copy, i32 4)
  %byte = load i8, ptr %byte.at
  %again = load i8, ptr %again.at
  %long = load i64, ptr %long.at, align 4
  %pair = load {i16, i32}, ptr %pair.at
  call void @llvm.va_end.p0(ptr %list)
  call void @llvm.va_end.p0(ptr %copy)
  %bytes = add i8 %byte, %again
  %a = zext i8 %bytes to i32
  %high = lshr i64 %long, 32
  %b = trunc i64 %high to i32
  %c = extractvalue {i16, i32} %pair, 1
  %ab = add i32 %a, %b
  %abc = add i32 %ab, %c
  %r = add i32 %abc, %first
  ret i32 %r
}

define i32 @f(i32 %x, i32 %y) {
  %pair = alloca {i16, i32}, addrspace(5)
  %value = insertvalue {i16, i32} {i16 9, i32 0}, i32 %y, 1
  store {i16, i32} %value, ptr addrspace(5) %pair
  %r = call i32 (i32, ...) @mixed(i32 %x, i8 3, i64 u0x10cd00000000, ptr addrspace(5) byval({i16, i32}) %pair)
  ret i32 %r
}

define internal i32 @add_next(i32 %x, ...) {
  %list = alloca ptr, addrspace(5)
  call void @llvm.va_start.p5(ptr addrspace(5) %list)
  %slot = load ptr, ptr addrspace(5) %list
  %y = load i32, ptr %slot
  %r = add i32 %x, %y
  ret i32 %r
}

@pointer = addrspace(1) global ptr @add_next

define i32 @through_pointer(i32 %x) {
  %callee = load ptr, ptr addrspace(1) @pointer
  %r = call i32 (i32, ...) %callee(i32 %x, i32 7)
  ret i32 %r
}

define internal i32 @count_down(...) {
  %list = alloca ptr, addrspace(5)
  call void @llvm.va_start.p5(ptr addrspace(5) %list)
  %slot = load ptr, ptr addrspace(5) %list
  %n = load i32, ptr %slot
  %done = icmp eq i32 %n, 0
  br i1 %done, label %end, label %more
more:
  %less = sub i32 %n, 1
  %rest = call i32 (...) @count_down(i32 %less)
  %sum = add i32 %rest, %n
  ret i32 %sum
end:
  ret i32 0
}

define i32 @recursive(i32 %n) {
  %few = and i32 %n, 7
  %r = call i32 (...) @count_down(i32 %few)
  ret i32 %r
}
