; Constructors run before the function under test, by priority, and destructors after it in the opposite order.
; Each appends a digit. HIP's constructor is a kernel too, and must run only once.
; RUN: %S/inputs/everywhere.sh %s
; RUN: minigcn-run --compare %s
; RUN: llvm-readelf --notes direct.o | grep '\.kind:' | tr -d ' \n' | grep -x '.kind:init.kind:fini'
; RUN: sed 's/amdgpu_kernel void @four() "device-init"/void @four()/' %s > plain.ll
; RUN: llc -mcpu=gfx1100 -filetype=obj plain.ll -o llc.o && minigcn-run --cases --code llc.o plain.ll
; CASE: @kernel: [0] -> [1234]; at @digits [1234321]
; CASE: @function: [_,5] -> [_,1239]
target triple = "amdgcn-amd-amdhsa"

%entry = type { i32, ptr, ptr }
@digits = addrspace(1) global i32 0
@llvm.global_ctors = appending global [4 x %entry] [
  %entry { i32 65535, ptr @four, ptr null }, %entry { i32 1000, ptr @two, ptr null },
  %entry { i32 200, ptr @one, ptr null }, %entry { i32 1000, ptr @three, ptr null }]
@llvm.global_dtors = appending global [3 x %entry] [
  %entry { i32 65535, ptr @two, ptr null }, %entry { i32 65535, ptr @three, ptr null },
  %entry { i32 7, ptr @one, ptr null }]

define internal void @append(i32 %digit) {
  %old = load i32, ptr addrspace(1) @digits
  %moved = mul i32 %old, 10
  %new = add i32 %moved, %digit
  store i32 %new, ptr addrspace(1) @digits
  ret void
}

define internal void @one() {
  call void @append(i32 1)
  ret void
}

define internal void @two() {
  call void @append(i32 2)
  ret void
}

define internal void @three() {
  call void @append(i32 3)
  ret void
}

define internal amdgpu_kernel void @four() "device-init" {
  call void @append(i32 4)
  ret void
}

define amdgpu_kernel void @kernel(ptr addrspace(1) %out) {
  %digits = load i32, ptr addrspace(1) @digits
  store i32 %digits, ptr addrspace(1) %out
  ret void
}

define i32 @function(i32 %x) {
  %digits = load i32, ptr addrspace(1) @digits
  %r = add i32 %digits, %x
  ret i32 %r
}
