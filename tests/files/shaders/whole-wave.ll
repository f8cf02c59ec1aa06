; What inactive lanes compute reaches the active ones, and costs no other value its own inactive lanes.
; RUN: for target in gfx1100 "gfx1100 -mattr=+wavefrontsize64" gfx900 gfx942; do for level in -O0 -O2; do \
; RUN:   minigcn-run -mcpu=$target $level -verify-machineinstrs --cases %s && \
; RUN:   minigcn-run -mcpu=$target $level --trials 1 --compare %s || exit 1; \
; RUN: done; done
; RUN: minigcn %s -o direct.s && for pass in drop-dead-mir regalloc; do \
; RUN:   minigcn -stop-after=$pass %s -o stored.mir && minigcn -start-after=$pass stored.mir | diff - direct.s || exit 1; \
; RUN: done
target triple = "amdgcn-amd-amdhsa"

define weak i32 @replaceable(i32 %x) {
  ret i32 %x
}

; CASE: @neighbour: [1,_,3,4] -> [100,_,4,3]
define i32 @neighbour(i32 %x) {
  %all = call i32 @llvm.amdgcn.set.inactive(i32 %x, i32 100)
  %other = call i32 @llvm.amdgcn.ds.swizzle(i32 %all, i32 32945) ; quad_perm 1, 0, 3, 2
  %r = call i32 @llvm.amdgcn.strict.wwm(i32 %other)
  ret i32 %r
}

; The lanes that skip the branch keep %kept, though the branch writes registers in all lanes.
; CASE: @in_branch: [1,20,3,4] -> [103,60,13,15]
define i32 @in_branch(i32 %x) {
entry:
  %kept = mul i32 %x, 3
  %small = icmp ult i32 %x, 10
  br i1 %small, label %then, label %join
then:
  %all = call i32 @llvm.amdgcn.set.inactive(i32 %x, i32 100)
  %other = call i32 @llvm.amdgcn.ds.swizzle(i32 %all, i32 32945)
  %r = call i32 @llvm.amdgcn.strict.wwm(i32 %other)
  br label %join
join:
  %added = phi i32 [ %r, %then ], [ 0, %entry ]
  %sum = add i32 %kept, %added
  ret i32 %sum
}

; So do the caller's lanes that do not make the call.
; CASE: @callers_lanes: [1,20,3,4] -> [103,60,13,15]
define i32 @callers_lanes(i32 %x) {
entry:
  %kept = mul i32 %x, 3
  %small = icmp ult i32 %x, 10
  br i1 %small, label %then, label %join
then:
  %r = call i32 @neighbour(i32 %x) noinline convergent
  br label %join
join:
  %added = phi i32 [ %r, %then ], [ 0, %entry ]
  %sum = add i32 %kept, %added
  ret i32 %sum
}

; CASE: @across_call: [1,_,3,4] -> [7,_,4,3]
define i32 @across_call(i32 %x) {
  %all = call i32 @llvm.amdgcn.set.inactive(i32 %x, i32 7)
  %unused = call i32 @replaceable(i32 %x)
  %other = call i32 @llvm.amdgcn.ds.swizzle(i32 %all, i32 32945)
  %r = call i32 @llvm.amdgcn.strict.wwm(i32 %other)
  ret i32 %r
}

; Each of three rounds adds the neighbour, so both lanes of a pair end with four times their sum.
; CASE: @round_a_loop: [1,_,3,4] -> [44,_,28,28]
define i32 @round_a_loop(i32 %x) {
entry:
  %all = call i32 @llvm.amdgcn.set.inactive(i32 %x, i32 10)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ %all, %entry ], [ %more, %loop ]
  %other = call i32 @llvm.amdgcn.ds.swizzle(i32 %sum, i32 32945)
  %more = add i32 %sum, %other
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 3
  br i1 %again, label %loop, label %done
done:
  %r = call i32 @llvm.amdgcn.strict.wwm(i32 %more)
  ret i32 %r
}

; CASE: @whole_quad: [0,_,_,_,_,0] -> [1,_,_,_,_,4]
define i32 @whole_quad(i32 %unused) {
  %lane = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %other = call i32 @llvm.amdgcn.ds.swizzle(i32 %lane, i32 32945)
  %r = call i32 @llvm.amdgcn.strict.wqm(i32 %other)
  ret i32 %r
}

; The other values are spilled, in their active lanes alone.
define amdgpu_kernel void @short_of_registers(ptr addrspace(1) %p) "amdgpu-num-vgpr"="24" {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr <32 x i32>, ptr addrspace(1) %p, i32 %id
  %many = load volatile <32 x i32>, ptr addrspace(1) %at
  %odd = trunc i32 %id to i1
  br i1 %odd, label %then, label %join
then:
  %all = call i32 @llvm.amdgcn.set.inactive(i32 %id, i32 100)
  %other = call i32 @llvm.amdgcn.ds.swizzle(i32 %all, i32 32945)
  %r = call i32 @llvm.amdgcn.strict.wwm(i32 %other)
  br label %join
join:
  %first = phi i32 [ %r, %then ], [ 0, %entry ]
  %changed = insertelement <32 x i32> %many, i32 %first, i32 0
  store volatile <32 x i32> %changed, ptr addrspace(1) %at
  ret void
}
