; A relative vtable holds the distance from a place in itself to each function.
; RUN: for cpu in gfx1100 gfx900; do minigcn-run -mcpu=$cpu -verify-machineinstrs --cases %s || exit 1; done
; RUN: llc -mcpu=gfx1100 -filetype=obj %s -o llc.o && minigcn-run --cases --code llc.o %s
; RUN: minigcn %s -o direct.s && llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx1100 -filetype=obj direct.s -o mc.o
; RUN: minigcn-run --cases --code mc.o %s
; RUN: minigcn -x assembler -mcpu=gfx1100 -filetype=obj direct.s -o own.o && minigcn-run --cases --code own.o %s
; RUN: minigcn -filetype=hsaco %s -o linked.hsaco && minigcn-run --cases --code linked.hsaco %s
; RUN: minigcn -stop-after=isel %s -o in.mir && minigcn -start-after=isel in.mir | cmp - direct.s
; RUN: sed 's/ptr addrspace(1) @far to/ptr addrspace(1) @vtable to/' %s | not minigcn 2>&1 | FileCheck %s
; CHECK: this initialiser holds arithmetic on addresses
target triple = "amdgcn-amd-amdhsa"

define hidden i32 @twice(i32 %x) {
  %r = shl i32 %x, 1
  ret i32 %r
}

define hidden i32 @next(i32 %x) {
  %r = add i32 %x, 1
  ret i32 %r
}

@vtable = hidden addrspace(1) constant [3 x i32] [i32 0,
  i32 trunc (i64 sub (i64 ptrtoint (ptr dso_local_equivalent @twice to i64), i64 ptrtoint (ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @vtable, i32 1) to i64)) to i32),
  i32 trunc (i64 sub (i64 ptrtoint (ptr dso_local_equivalent @next to i64), i64 ptrtoint (ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @vtable, i32 1) to i64)) to i32)]
@far = hidden addrspace(1) constant i64 sub (i64 ptrtoint (ptr @next to i64), i64 ptrtoint (ptr addrspace(1) @far to i64))

; CASE: @virtual: 0, 21 -> 42
; CASE: @virtual: 1, 21 -> 22
define i32 @virtual(i32 %slot, i32 %x) {
  %start = getelementptr i32, ptr addrspacecast (ptr addrspace(1) @vtable to ptr), i32 1
  %entry = getelementptr i32, ptr %start, i32 %slot
  %distance = load i32, ptr %entry
  %callee = getelementptr i8, ptr %start, i32 %distance
  %r = call i32 %callee(i32 %x)
  ret i32 %r
}

; CASE: @distant: 21 -> 22
define i32 @distant(i32 %x) {
  %distance = load i64, ptr addrspace(1) @far
  %callee = getelementptr i8, ptr addrspacecast (ptr addrspace(1) @far to ptr), i64 %distance
  %r = call i32 %callee(i32 %x)
  ret i32 %r
}
