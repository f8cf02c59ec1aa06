; Buffer fat pointers, address space 7. Our code and llc's agree with the IR, so each can call the other.
; RUN: for flags in -O0 -O2 -mattr=+wavefrontsize64 -mcpu=gfx900 -mcpu=gfx942; do \
; RUN:   minigcn-run $flags -verify-machineinstrs --cases %s && \
; RUN:   minigcn-run $flags -verify-machineinstrs --compare %s || exit 1; \
; RUN: done
; RUN: llc -mcpu=gfx1100 -filetype=obj %s -o llc.o && minigcn-run --compare --code llc.o %s
; RUN: minigcn %s | FileCheck %s
; RUN: minigcn -mcpu=gfx942 %s | FileCheck %s --check-prefix=GFX942
target triple = "amdgcn-amd-amdhsa"

; Past the descriptor's 12 bytes, a load gives 0 and a store does nothing.
; CASE: @bounds: [0,0,0,0], [10,20,30,40] -> [10,20,30,0]; at %data [11,21,31,40]
define amdgpu_kernel void @bounds(ptr addrspace(1) %out, ptr addrspace(1) %data) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %buffer = call ptr addrspace(7) @llvm.amdgcn.make.buffer.rsrc.p7.p1(ptr addrspace(1) %data, i16 0, i64 12, i32 822243328)
  %at = getelementptr i32, ptr addrspace(7) %buffer, i32 %id
  %old = load i32, ptr addrspace(7) %at
  %new = add i32 %old, 1
  store i32 %new, ptr addrspace(7) %at
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %old, ptr addrspace(1) %to
  ret void
}

; Lanes leave on different trips, yet the descriptor stays uniform and needs no waterfall loop.
; CHECK-LABEL: {{^}}sum:
; CHECK-NOT:   saveexec
; CHECK:       buffer_load_b32 {{.*}} offen offset:4
; CHECK-NOT:   saveexec
; CHECK:       s_setpc_b64
; CASE: @sum: [1,2,3,4,5], 3 -> 9
define i32 @sum(ptr addrspace(7) inreg %start, i32 %count) {
entry:
  %trips = and i32 %count, 7
  %end = getelementptr i32, ptr addrspace(7) %start, i32 %trips
  br label %test
test:
  %at = phi ptr addrspace(7) [ %start, %entry ], [ %next, %body ]
  %total = phi i32 [ 0, %entry ], [ %more, %body ]
  %done = icmp eq ptr addrspace(7) %at, %end
  br i1 %done, label %exit, label %body
body:
  %next = getelementptr inbounds i32, ptr addrspace(7) %at, i32 1
  %value = load i32, ptr addrspace(7) %next
  %more = add i32 %total, %value
  br label %test
exit:
  %last = load i32, ptr addrspace(7) %at
  %none = and i32 %last, 0
  %result = or i32 %total, %none
  ret i32 %result
}

define { i8, double, <3 x half> } @aggregate(ptr addrspace(7) %from, ptr addrspace(7) %to, i1 %swaps) {
  %source = select i1 %swaps, ptr addrspace(7) %to, ptr addrspace(7) %from
  %value = load { i8, double, <3 x half> }, ptr addrspace(7) %source, align 4
  %far = getelementptr [8 x i64], ptr addrspace(7) %to, i32 1, i32 3
  store { i8, double, <3 x half> } %value, ptr addrspace(7) %far, align 4
  ret { i8, double, <3 x half> } %value
}

define <2 x ptr addrspace(7)> @vector(<2 x ptr addrspace(7)> %pointers, <2 x i32> %steps, ptr addrspace(1) %out) {
  %moved = getelementptr i16, <2 x ptr addrspace(7)> %pointers, <2 x i32> %steps
  %swapped = shufflevector <2 x ptr addrspace(7)> %moved, <2 x ptr addrspace(7)> %pointers, <2 x i32> <i32 1, i32 2>
  store <2 x ptr addrspace(7)> %swapped, ptr addrspace(1) %out, align 4
  ret <2 x ptr addrspace(7)> %swapped
}

define i32 @from_memory(ptr addrspace(1) %table) {
  %entry = load { ptr addrspace(7), i32 }, ptr addrspace(1) %table, align 4
  %pointer = extractvalue { ptr addrspace(7), i32 } %entry, 0
  %value = load i32, ptr addrspace(7) %pointer
  ret i32 %value
}

define ptr addrspace(7) @bits(ptr addrspace(7) %pointer, ptr addrspace(1) %out) {
  %masked = call ptr addrspace(7) @llvm.ptrmask.p7.i32(ptr addrspace(7) %pointer, i32 -64)
  %all = ptrtoint ptr addrspace(7) %masked to i160
  store i160 %all, ptr addrspace(1) %out, align 4
  %other = xor i160 %all, 4294967300
  %result = inttoptr i160 %other to ptr addrspace(7)
  ret ptr addrspace(7) %result
}

; CASE: @constant: -> 12
define i32 @constant() {
  ret i32 ptrtoint (ptr addrspace(7) getelementptr (i32, ptr addrspace(7) addrspacecast (ptr addrspace(8) null to ptr addrspace(7)), i32 3) to i32)
}

; CASE: @copy: [0,0,0,0], [1,2,3,4], 5 -> [7,7,2,3]
define void @copy(ptr addrspace(7) %to, ptr addrspace(1) %from, i32 %length) {
  call void @llvm.memcpy.p7.p1.i32(ptr addrspace(7) %to, ptr addrspace(1) %from, i32 4, i1 false)
  %second = getelementptr i32, ptr addrspace(7) %to, i32 1
  %short = and i32 %length, 1
  %size = mul i32 %short, 12
  call void @llvm.memcpy.p7.p1.i32(ptr addrspace(7) %second, ptr addrspace(1) %from, i32 %size, i1 false)
  store <2 x i32> <i32 7, i32 7>, ptr addrspace(7) %to, align 4
  ret void
}

; An atomic access has the cache bits of its scope, as one of global memory does.
; CHECK-LABEL:  {{^}}atomics:
; CHECK:        buffer_load_b32 {{.*}} glc
; CHECK:        buffer_gl0_inv
; CHECK:        buffer_atomic_max_u32
; CHECK:        buffer_atomic_cmpswap_b32
; GFX942-LABEL: {{^}}atomics:
; GFX942:       buffer_load_dword {{.*}} sc1
; GFX942:       buffer_wbl2 sc0 sc1
; GFX942:       buffer_store_dword {{.*}} sc0 sc1
define i32 @atomics(ptr addrspace(7) %at, i32 %value, half %term) {
  %first = load atomic i32, ptr addrspace(7) %at syncscope("agent") acquire, align 4
  %second = atomicrmw umax ptr addrspace(7) %at, i32 %value monotonic, !amdgpu.no.remote.memory !{}
  %high = getelementptr half, ptr addrspace(7) %at, i32 3
  %sum = atomicrmw fadd ptr addrspace(7) %high, half %term monotonic, align 2
  %third = getelementptr i32, ptr addrspace(7) %at, i32 2
  store atomic i32 %second, ptr addrspace(7) %third release, align 4
  ret i32 %first
}

@table = addrspace(1) global [2 x i32] [i32 5, i32 6]

; The interpreter follows a descriptor into a variable, whose address is the compiler's choice.
define i32 @in_a_variable() {
  %descriptor = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) @table, i16 0, i64 8, i32 822243328)
  %first = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %descriptor, i32 0, i32 0, i32 0)
  %start = addrspacecast ptr addrspace(8) %descriptor to ptr addrspace(7)
  %next = getelementptr i32, ptr addrspace(7) %start, i32 1
  %second = load i32, ptr addrspace(7) %next
  %sum = add i32 %first, %second
  ret i32 %sum
}
