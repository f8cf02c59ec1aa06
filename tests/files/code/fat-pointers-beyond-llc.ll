; What llc 22 does not compile, or lists wrongly in a kernel's metadata: address space 9, memmove, ordered
; comparisons, and fat pointers among a kernel's arguments.
; RUN: for flags in -O0 -O2 -mcpu=gfx942; do \
; RUN:   minigcn-run $flags -verify-machineinstrs --cases %s && \
; RUN:   minigcn-run $flags -verify-machineinstrs --compare %s || exit 1; \
; RUN: done
target triple = "amdgcn-amd-amdhsa"

; The index is bits 32 to 63. Each record has 8 bytes, and there are two.
; CASE: @strided: [1,2,3,4,5,6], 1 -> 4
; CASE: @strided: [1,2,3,4,5,6], 2 -> 0
define i32 @strided(ptr addrspace(1) %data, i32 %index) {
  %start = call ptr addrspace(9) @llvm.amdgcn.make.buffer.rsrc.p9.p1(ptr addrspace(1) %data, i16 8, i64 2, i32 285372416)
  %bits = ptrtoint ptr addrspace(9) %start to i192
  %wide = zext i32 %index to i192
  %field = shl i192 %wide, 32
  %both = or i192 %bits, %field
  %record = inttoptr i192 %both to ptr addrspace(9)
  %second = getelementptr i32, ptr addrspace(9) %record, i32 1
  %value = load i32, ptr addrspace(9) %second
  ret i32 %value
}

; CASE: @shift_up: [1,2,3,4,5,6,7,8], 28; grid 1 -> [1,1,2,3,4,5,6,7]
define amdgpu_kernel void @shift_up(ptr addrspace(7) %data, i32 %length) "amdgpu-flat-work-group-size"="1,1" {
  %second = getelementptr i32, ptr addrspace(7) %data, i32 1
  %short = and i32 %length, 63
  call void @llvm.memmove.p7.p7.i32(ptr addrspace(7) %second, ptr addrspace(7) %data, i32 %short, i1 false)
  ret void
}

; CASE: @is_before: [0], 1 -> 1
; CASE: @is_before: [0], 0 -> 0
define i1 @is_before(ptr addrspace(7) %start, i32 %step) {
  %end = getelementptr i8, ptr addrspace(7) %start, i32 %step
  %result = icmp ult ptr addrspace(7) %start, %end
  ret i1 %result
}

; The pointer goes through the stack at -O0.
; CASE: @variable: [5,6] -> 6
define i32 @variable(ptr addrspace(7) %start) {
  %slot = alloca { ptr addrspace(7), i32 }, addrspace(5)
  %copy = alloca { ptr addrspace(7), i32 }, addrspace(5)
  store ptr addrspace(7) %start, ptr addrspace(5) %slot
  call void @llvm.memcpy.p5.p5.i32(ptr addrspace(5) %copy, ptr addrspace(5) %slot, i32 64, i1 false)
  %pointer = load ptr addrspace(7), ptr addrspace(5) %copy
  %second = getelementptr i32, ptr addrspace(7) %pointer, i64 1
  %value = load i32, ptr addrspace(7) %second
  ret i32 %value
}
