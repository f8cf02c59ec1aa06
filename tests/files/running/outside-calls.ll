; An outside function sees its arguments on the stack and behind pointers, writes its sret, and may never return.
; A call that writes no memory may be left out.
; RUN: minigcn-run --compare %s
; RUN: %S/inputs/mutate.sh %s 's/0x4d2/0x4d3/' 'argument 2 of @fill points to'
; RUN: %S/inputs/mutate.sh %s 's/0x162e/0x162f/' 'argument 3 of @fill is 5679'
; RUN: %S/inputs/mutate.sh %s 's/0x2694/0x2695/' 'argument 1 of @stop is 9877'
target triple = "amdgcn-amd-amdhsa"

declare hidden void @fill(ptr addrspace(5) sret(i64), ptr addrspace(5), <33 x i32>)
declare hidden i32 @square(i32) memory(none) nounwind willreturn
declare hidden void @stop(i32) noreturn

define i64 @f(i32 %x) {
  %result = alloca i64, addrspace(5)
  %note = alloca i32, addrspace(5)
  store i32 1234, ptr addrspace(5) %note
  %unused = call i32 @square(i32 3)
  %squared = call i32 @square(i32 %x)
  %first = insertelement <33 x i32> zeroinitializer, i32 %squared, i32 0
  %many = insertelement <33 x i32> %first, i32 5678, i32 32
  call void @fill(ptr addrspace(5) sret(i64) %result, ptr addrspace(5) %note, <33 x i32> %many)
  %r = load i64, ptr addrspace(5) %result
  ret i64 %r
}

define void @g() {
  call void @stop(i32 9876)
  unreachable
}
