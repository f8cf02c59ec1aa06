; At -O0, llc 22 works out a far spill address in v0 with every lane on, and so destroys what the caller has there.
; CASE:; exec 1 -> 0?0xfffffff0
target triple = "amdgcn-amd-amdhsa"

define ptr addrspace(5) @f() {
entry:
  %large = alloca [1136 x i32], align 16, addrspace(5)
  br label %loop
loop:
  %count = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %count, 1
  %again = icmp ult i32 %next, 255
  br i1 %again, label %loop, label %done
done:
  ret ptr addrspace(5) %large
}
