; coldcc is the C convention and spir_kernel a kernel's. Convergence tokens ask for what lanes do anyway.
; RUN: %S/inputs/everywhere.sh %s llc
; CASE: @f: [1,2,3] -> [7,13,17]
; CASE: @kernel: [0] -> [6]
target triple = "amdgcn-amd-amdhsa"

define coldcc i32 @triple(i32 %x) convergent {
  %r = mul i32 %x, 3
  ret i32 %r
}

; Sums the masks of the lanes that are still in the loop.
define i32 @f(i32 %trips) convergent {
entry:
  %outer = call token @llvm.experimental.convergence.entry()
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %total, %loop ]
  %trip = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %outer) ]
  %lanes = call i64 @llvm.amdgcn.ballot.i64(i1 true) [ "convergencectrl"(token %trip) ]
  %low = trunc i64 %lanes to i32
  %total = add i32 %sum, %low
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %trips
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %total
}

define spir_kernel void @kernel(ptr addrspace(1) %out) convergent {
  %1 = call token @llvm.experimental.convergence.anchor()
  %2 = call cc 9 i32 @triple(i32 2) [ "convergencectrl"(token %1) ]
  store i32 %2, ptr addrspace(1) %out
  ret void
}
