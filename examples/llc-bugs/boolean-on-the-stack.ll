; llc 22 stores the whole word for %odd, junk and all. Its callee loads a byte and takes that to be 0 or 1.
; CASE: 6 -> 0
target triple = "amdgcn-amd-amdhsa"

define internal i32 @callee([31 x i32] %filler, i1 %odd) noinline {
  %number = zext i1 %odd to i32
  ret i32 %number
}

define i32 @f(i32 %x) {
  %odd = trunc i32 %x to i1
  %number = call i32 @callee([31 x i32] poison, i1 %odd)
  ret i32 %number
}
