; Allocas of sizes that differ between lanes, in loops and round calls.
; RUN: %S/inputs/everywhere.sh %s
; RUN: minigcn-run --compare %s
; RUN: minigcn %s | FileCheck %s
; CASE: @leaf: [0,5,31,2], [1,2,3,4] -> [1,2,3,4]
; CASE: @leaves_early: [0,3,1,7] -> [100,103,101,107]
; CASE: @lanes_that_wait: [0,1,0,1] -> [11,22,11,22]
; CASE: @many_trips: 3000 -> 3000
; CASE: @aligned: [1,2,3] -> [0,0,0]
; CASE: @kernel: [4,9,0,31] -> [4,9,0,31]
; CHECK: .amdhsa_kernel kernel
; CHECK: .amdhsa_uses_dynamic_stack 1
target triple = "amdgcn-amd-amdhsa"

define i32 @leaf(i32 %index, i32 %x) alwaysinline {
  %last = and i32 %index, 31
  %count = add i32 %last, 1
  %array = alloca i32, i32 %count, addrspace(5)
  %other = alloca i32, i32 %count, addrspace(5)
  %at = getelementptr i32, ptr addrspace(5) %array, i32 %last
  store volatile i32 %x, ptr addrspace(5) %at
  store volatile i32 -1, ptr addrspace(5) %other
  %r = load volatile i32, ptr addrspace(5) %at
  ret i32 %r
}

; It writes over the stack above the stack pointer, and since it calls, it saves a VGPR there in every lane.
define internal void @scribble() noinline {
  %junk = alloca [32 x i32], addrspace(5)
  call void @llvm.memset.p5.i32(ptr addrspace(5) %junk, i8 -1, i32 128, i1 true)
  call void @nothing()
  ret void
}

define internal void @nothing() noinline {
  ret void
}

; Lanes that leave still need their array, while those that go on restore the stack.
define i32 @leaves_early(i32 %n) {
entry:
  %trips = and i32 %n, 7
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %again ]
  %saved = call ptr addrspace(5) @llvm.stacksave.p5()
  %count = sub i32 40, %i
  %array = alloca i32, i32 %count, addrspace(5)
  %value = add i32 %i, 100
  %last = sub i32 39, %i
  %at = getelementptr i32, ptr addrspace(5) %array, i32 %last
  store volatile i32 %value, ptr addrspace(5) %at
  %done = icmp eq i32 %i, %trips
  br i1 %done, label %exit, label %again
again:
  call void @llvm.stackrestore.p5(ptr addrspace(5) %saved)
  call void @scribble()
  %next = add i32 %i, 1
  br label %loop
exit:
  call void @scribble()
  %r = load volatile i32, ptr addrspace(5) %at
  call void @llvm.stackrestore.p5(ptr addrspace(5) %saved)
  ret i32 %r
}

; Each side's lanes are off while the other side calls. Neither side need have any lanes.
define i32 @lanes_that_wait(i32 %side) {
  %is_left = icmp eq i32 %side, 0
  br i1 %is_left, label %left, label %right
left:
  %small = alloca i32, addrspace(5)
  store volatile i32 11, ptr addrspace(5) %small
  call void @scribble()
  br label %join
right:
  %large = alloca [64 x i32], addrspace(5)
  %end = getelementptr i32, ptr addrspace(5) %large, i32 36
  store volatile i32 22, ptr addrspace(5) %end
  call void @scribble()
  br label %join
join:
  %at = phi ptr addrspace(5) [ %small, %left ], [ %end, %right ]
  call void @scribble()
  %r = load volatile i32, ptr addrspace(5) %at
  ret i32 %r
}

; Without the stackrestore this would take more stack than there is.
define i32 @many_trips(i32 inreg %n) {
entry:
  %trips = and i32 %n, 4095
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %saved = call ptr addrspace(5) @llvm.stacksave.p5()
  %array = alloca [256 x i32], addrspace(5)
  store volatile i32 %i, ptr addrspace(5) %array
  call void @nothing()
  %back = load volatile i32, ptr addrspace(5) %array
  call void @llvm.stackrestore.p5(ptr addrspace(5) %saved)
  %next = add i32 %back, 1
  %more = icmp ult i32 %next, %trips
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %next
}

define i32 @aligned(i8 %count) {
  %first = alloca i8, i8 %count, addrspace(5)
  %second = alloca i8, i8 %count, align 256, addrspace(5)
  %address = ptrtoint ptr addrspace(5) %second to i32
  %r = and i32 %address, 255
  ret i32 %r
}

define amdgpu_kernel void @kernel(ptr addrspace(1) %data) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %data, i32 %id
  %x = load i32, ptr addrspace(1) %at
  %last = and i32 %x, 31
  %count = add i32 %last, 1
  %array = alloca i32, i32 %count, addrspace(5)
  %slot = getelementptr i32, ptr addrspace(5) %array, i32 %last
  store volatile i32 %x, ptr addrspace(5) %slot
  %kept = load volatile i32, ptr addrspace(5) %slot
  store i32 %kept, ptr addrspace(1) %at
  ret void
}
