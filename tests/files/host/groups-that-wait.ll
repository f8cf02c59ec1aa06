; Each group waits for the next one, which has not started, and keeps a value in LDS and one on its stack meanwhile.
; RUN: for options in "" -O0 -mcpu=gfx900 -mcpu=gfx942 --only=interpreter; do \
; RUN:   minigcn-run $options %s --function chain 'i32[0*5,1]' 'i32[0*6]' --grid 320 --group 64 | FileCheck %s || exit 1; done
; CHECK: %sums = i32[20,20,18,14,8,0]

; With no one to end the chain, that is a deadlock. It is proved, and needs no step limit.
; RUN: for options in "" --only=simulator "--only=simulator -O0"; do \
; RUN:   not minigcn-run $options %s --function chain 'i32[0*6]' 'i32[0*6]' --grid 320 --group 64 2>&1 | FileCheck %s --check-prefix=DEADLOCK || exit 1; done
; DEADLOCK: fault: @chain: {{.*}}deadlock: no wave can change what this loop waits for{{$}}

; So is a chain of more groups than run at once.
; RUN: not minigcn-run --only=simulator %s --function chain 'i32[0*200,1]' 'i32[0*201]' --grid 204800 --group 1024 2>&1 | FileCheck %s --check-prefix=CROWD
; CROWD: deadlock: {{.*}}; only 128 work-groups run at once, and the others have not started

; A wave may wait for a later one of its own group. A loop that gives up, by its count or by the clock, is no deadlock.
; RUN: minigcn-run %s --function first_waits_for_last 'i32[0]' --group 128 --grid 128 | FileCheck %s --check-prefix=WAVES
; RUN: for options in "" --only=simulator; do for kernel in counts watches_the_clock; do \
; RUN:   minigcn-run $options %s --function $kernel 'i32[0,0]' --grid 1 | FileCheck %s --check-prefix=GIVES-UP || exit 1; done; done
; WAVES:    %out = i32[42]
; GIVES-UP: %flag = i32[0,7]
target triple = "amdgcn-amd-amdhsa"

@shared = internal addrspace(3) global i32 poison

define amdgpu_kernel void @chain(ptr addrspace(1) %flags, ptr addrspace(1) %sums) {
entry:
  %own = alloca i32, addrspace(5)
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %next = add i32 %group, 1
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %leads = icmp eq i32 %id, 0
  br i1 %leads, label %start, label %done
start:
  store volatile i32 %group, ptr addrspace(3) @shared
  store volatile i32 %group, ptr addrspace(5) %own
  %next.flag = getelementptr i32, ptr addrspace(1) %flags, i32 %next
  br label %wait
wait:
  %flag = load atomic i32, ptr addrspace(1) %next.flag syncscope("agent") acquire, align 4
  %is.set = icmp ne i32 %flag, 0
  br i1 %is.set, label %add, label %wait
add:
  %next.sum = getelementptr i32, ptr addrspace(1) %sums, i32 %next
  %before = load i32, ptr addrspace(1) %next.sum
  %a = load volatile i32, ptr addrspace(3) @shared
  %b = load volatile i32, ptr addrspace(5) %own
  %both = add i32 %a, %b
  %sum = add i32 %before, %both
  %my.sum = getelementptr i32, ptr addrspace(1) %sums, i32 %group
  store i32 %sum, ptr addrspace(1) %my.sum
  %my.flag = getelementptr i32, ptr addrspace(1) %flags, i32 %group
  store atomic i32 1, ptr addrspace(1) %my.flag syncscope("agent") release, align 4
  br label %done
done:
  call void @llvm.amdgcn.s.barrier()
  ret void
}

define amdgpu_kernel void @first_waits_for_last(ptr addrspace(1) %out) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %is.first = icmp eq i32 %id, 0
  br i1 %is.first, label %clear, label %meet
clear:
  store i32 0, ptr addrspace(3) @shared
  br label %meet
meet:
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  switch i32 %id, label %done [ i32 0, label %wait  i32 127, label %send ]
send:
  store atomic i32 42, ptr addrspace(3) @shared syncscope("workgroup") release, align 4
  br label %done
wait:
  %value = load atomic i32, ptr addrspace(3) @shared syncscope("workgroup") acquire, align 4
  %is.sent = icmp ne i32 %value, 0
  br i1 %is.sent, label %keep, label %wait
keep:
  store i32 %value, ptr addrspace(1) %out
  br label %done
done:
  ret void
}

define amdgpu_kernel void @counts(ptr addrspace(1) %flag) {
entry:
  br label %wait
wait:
  %tries = phi i32 [ 0, %entry ], [ %more, %wait ]
  %value = load atomic i32, ptr addrspace(1) %flag monotonic, align 4
  %more = add i32 %tries, 1
  %limit = add i32 %value, 1000
  %goes.on = icmp ult i32 %more, %limit
  br i1 %goes.on, label %wait, label %done
done:
  %mark = getelementptr i32, ptr addrspace(1) %flag, i32 1
  store i32 7, ptr addrspace(1) %mark
  ret void
}

define internal i1 @is_before(i64 %deadline) noinline {
  %now = call i64 @llvm.readsteadycounter()
  %before = icmp ult i64 %now, %deadline
  ret i1 %before
}

define amdgpu_kernel void @watches_the_clock(ptr addrspace(1) %flag) {
entry:
  %start = call i64 @llvm.readsteadycounter()
  %deadline = add i64 %start, 1000000
  br label %wait
wait:
  %value = load atomic i32, ptr addrspace(1) %flag monotonic, align 4
  %goes.on = call i1 @is_before(i64 %deadline)
  br i1 %goes.on, label %wait, label %done
done:
  %mark = getelementptr i32, ptr addrspace(1) %flag, i32 1
  store i32 7, ptr addrspace(1) %mark
  ret void
}
