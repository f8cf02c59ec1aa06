; Each function that did not run is named, even under --quiet, and dropped inputs are counted.
; RUN: minigcn-run --compare %s > log || test $? = 77; FileCheck %s < log
; RUN: minigcn-run --compare --quiet %s > log && false || test $? = 77; grep @orphan log
; RUN: minigcn-run --compare --function long %s
; CHECK: @divide: agrees on {{.*}}; dropped: {{[0-9]+}} undefined
; CHECK: @long: agrees on
; CHECK: @callee: agrees through its callers
; CHECK: not comparable: @orphan
; CHECK: 3 agreed, 0 disagreed, 1 not compared
target triple = "amdgcn-amd-amdhsa"

define internal i32 @callee(i32 %x, i32 %y) {
  %r = udiv i32 %x, %y
  ret i32 %r
}

define internal i32 @orphan(i32 %x) {
  ret i32 %x
}

define i32 @divide(i32 %x, i32 %y) {
  %r = call i32 @callee(i32 %x, i32 %y)
  ret i32 %r
}

define amdgpu_kernel void @long(ptr addrspace(1) %out) "amdgpu-flat-work-group-size"="1,1" {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 6000
  br i1 %more, label %loop, label %done
done:
  store i32 %i, ptr addrspace(1) %out
  ret void
}
