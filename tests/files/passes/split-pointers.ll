; A fat pointer becomes a descriptor and an offset, and only the offset goes round the loop.
; RUN: minigcn -run-pass=split-pointers %s | FileCheck %s --implicit-check-not="addrspace(7)"
; CHECK:      [[OFFSET:%.*]] = phi i32
; CHECK-NOT:  phi
; CHECK:      call i32 @llvm.amdgcn.raw.ptr.buffer.load(ptr addrspace(8) %descriptor, i32 [[OFFSET]], i32 0, i32 0)
; CHECK:      fence syncscope("agent") release
; CHECK-NEXT: call i32 @llvm.amdgcn.raw.ptr.buffer.atomic.add(
; CHECK-NEXT: fence syncscope("agent") acquire
define void @chase(ptr addrspace(8) inreg %descriptor) {
entry:
  %start = addrspacecast ptr addrspace(8) %descriptor to ptr addrspace(7)
  br label %loop
loop:
  %at = phi ptr addrspace(7) [ %start, %entry ], [ %next, %loop ]
  %step = load i32, ptr addrspace(7) %at
  %ahead = getelementptr i32, ptr addrspace(7) %at, i32 %step
  %wraps = icmp ugt i32 %step, 9
  %next = select i1 %wraps, ptr addrspace(7) %start, ptr addrspace(7) %ahead
  %done = icmp eq i32 %step, 0
  br i1 %done, label %exit, label %loop
exit:
  %old = atomicrmw add ptr addrspace(7) %next, i32 1 syncscope("agent") acq_rel
  ret void
}
