; A function that uses LDS, and that no caller's run reaches, is run alone. What it leaves in LDS is compared.
; RUN: for cpu in gfx1100 gfx900 gfx942; do minigcn-run -mcpu=$cpu --compare %s | FileCheck %s || exit 1; done
; CHECK-DAG: @put: agrees on
; CHECK-DAG: @take: agrees on
; CHECK: 3 agreed, 0 disagreed, 0 not compared
; RUN: llc -mcpu=gfx1100 -filetype=obj %s -o llc.o && minigcn-run --compare --code llc.o %s

; RUN: sed 's/store i32 %x/store i32 7/' %s | minigcn -filetype=obj -o value.o
; RUN: not minigcn-run --compare --code value.o %s 2>&1 | FileCheck %s --check-prefix=PLACE
; RUN: sed 's/and i32 %i, 15/and i32 %i, 7/' %s | minigcn -filetype=obj -o index.o
; RUN: not minigcn-run --compare --function put --code index.o %s 2>&1 | FileCheck %s --check-prefix=PLACE
; PLACE: @put: no one place in LDS holds what the IR stores to @slots
; RUN: sed 's/^  ; stray/ /' %s | minigcn -filetype=obj -o stray.o
; RUN: not minigcn-run --compare --code stray.o %s 2>&1 | FileCheck %s --check-prefix=STRAY
; STRAY: @put: the code changes more of LDS than the IR stores to

; With no kernel the variable has no address, and nothing counts as compared.
; RUN: sed '/^define amdgpu_kernel/,$d; s/internal void/void/' %s > alone.ll
; RUN: minigcn-run --compare alone.ll > log && false || test $? = 77; FileCheck %s --check-prefix=ALONE < log
; ALONE: 0 agreed, 0 disagreed, 2 not compared
target triple = "amdgcn-amd-amdhsa"

@slots = internal addrspace(3) global [17 x i32] poison, align 4

define internal void @put(i32 %i, i32 %x) {
  %index = and i32 %i, 15
  %slot = getelementptr i32, ptr addrspace(3) @slots, i32 %index
  store i32 %x, ptr addrspace(3) %slot
  ; stray store i32 1, ptr addrspace(3) getelementptr (i32, ptr addrspace(3) @slots, i32 16)
  ret void
}

; The flat pointer may lead into the caller's LDS, and its load is not the volatile one.
define internal void @take(ptr %list) {
  %out = load ptr, ptr %list
  %x = load volatile i32, ptr addrspace(3) @slots
  store i32 %x, ptr %out
  ret void
}

define amdgpu_kernel void @k() {
  call void @outside(ptr @put, ptr @take)
  ret void
}

declare void @outside(ptr, ptr)
