; Unoptimised IR keeps the device library's branches on the processor. The dead side need not compile.
; RUN: minigcn -run-pass=fold-controls %s | FileCheck %s
; RUN: minigcn-run -O0 %s | FileCheck %s --check-prefix=RESULT
; RUN: sed 's/constant i32 11000/constant i32 9000/' %s | not minigcn 2>&1 | FileCheck %s --check-prefix=LIVE
; RUN: sed 's/internal addrspace(4) constant/weak addrspace(4) constant/' %s | not minigcn 2>&1 | FileCheck %s --check-prefix=LIVE
; CHECK-LABEL: define i32 @f
; CHECK-NOT:   load
; CHECK-NOT:   call
; CHECK:       ret i32 11001
; RESULT:      11001
; LIVE:        error: unsupported: global wave sync (llvm.amdgcn.ds.gws.barrier)
@__oclc_ISA_version = internal addrspace(4) constant i32 11000

define internal void @on_old_processors() {
  call void @llvm.amdgcn.ds.gws.barrier(i32 1, i32 0)
  ret void
}

define i32 @f() {
entry:
  %loaded = load i32, ptr addrspace(4) @__oclc_ISA_version
  %isa = freeze i32 %loaded
  %is.new = icmp sge i32 %isa, 11000
  br i1 %is.new, label %test, label %other
other:
  %is.gfx942 = icmp eq i32 %isa, 9402
  br label %test
test:
  %avoids = phi i1 [ true, %entry ], [ %is.gfx942, %other ]
  br i1 %avoids, label %done, label %old
old:
  call void @on_old_processors()
  br label %done
done:
  %result = add i32 %isa, 1
  ret i32 %result
}
