; A cooperative launch: groups meet at the barrier that the runtime keeps for the grid, and then read each other's stores.
; RUN: for options in "" -O0 -mcpu=gfx900 -mcpu=gfx942; do \
; RUN:   minigcn-run $options %s 'i32[0*6]' 'i32[0*6]' --grid 6 --group 1 | FileCheck %s || exit 1; done
; CHECK: %out = i32[25,16,9,4,1,0]

; The barrier orders the groups, so a wrong value is a finding, and not just another order of the waves.
; RUN: sed 's/= mul i32/= add i32/' %s | minigcn -filetype=obj -o wrong.o
; RUN: not minigcn-run --code wrong.o %s 'i32[0*6]' 'i32[0*6]' --grid 6 --group 1 2>&1 | FileCheck %s --check-prefix=WRONG
; WRONG: wrong value
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %squares, ptr addrspace(1) %out) "amdgpu-flat-work-group-size"="1,1" {
entry:
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %square = mul i32 %group, %group
  %mine = getelementptr i32, ptr addrspace(1) %squares, i32 %group
  store i32 %square, ptr addrspace(1) %mine
  fence syncscope("agent") release
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %info.at = getelementptr i8, ptr addrspace(4) %hidden, i64 88
  %info = load ptr addrspace(1), ptr addrspace(4) %info.at
  %barrier = getelementptr i8, ptr addrspace(1) %info, i64 32
  %count.at = getelementptr i8, ptr addrspace(1) %info, i64 40
  %count = load i32, ptr addrspace(1) %count.at
  %last = sub i32 %count, 1
  %arrived = atomicrmw add ptr addrspace(1) %barrier, i32 1 syncscope("agent") monotonic
  %is.last = icmp eq i32 %arrived, %last
  br i1 %is.last, label %open, label %wait
open:
  store atomic i32 65536, ptr addrspace(1) %barrier syncscope("agent") monotonic, align 4
  br label %met
wait:
  %state = load atomic i32, ptr addrspace(1) %barrier syncscope("agent") monotonic, align 4
  %is.open = icmp uge i32 %state, 65536
  br i1 %is.open, label %met, label %wait
met:
  fence syncscope("agent") acquire
  %opposite = sub i32 %last, %group
  %theirs = getelementptr i32, ptr addrspace(1) %squares, i32 %opposite
  %value = load i32, ptr addrspace(1) %theirs
  %result = getelementptr i32, ptr addrspace(1) %out, i32 %group
  store i32 %value, ptr addrspace(1) %result
  ret void
}
