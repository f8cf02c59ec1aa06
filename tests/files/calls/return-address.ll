; It is read before any call overwrites it. Callers' frames cannot be walked, and a kernel has no caller.
; RUN: minigcn-run -verify-machineinstrs --cases %s && minigcn-run -O0 -verify-machineinstrs --cases %s
; RUN: minigcn-run --function distance %s | FileCheck %s
; RUN: minigcn %s | FileCheck %s --check-prefix=CODE
; CASE: @calls: 5 -> 5
; CHECK: 1
; CODE-LABEL: deeper:
; CODE:       v_dual_mov_b32 v0, 0 :: v_dual_mov_b32 v1, 0
target triple = "amdgcn-amd-amdhsa"

define internal i32 @calls(i32 %x) noinline {
  ret i32 %x
}

define internal ptr @after_a_call() noinline {
  %x = call i32 @calls(i32 0)
  %address = call ptr @llvm.returnaddress(i32 0)
  ret ptr %address
}

; Whether the address lies in this function, which is shorter than 256 bytes.
define i32 @distance() {
  %address = call ptr @after_a_call()
  %number = ptrtoint ptr %address to i64
  %distance = sub i64 %number, ptrtoint (ptr @distance to i64)
  %is_inside = icmp ult i64 %distance, 256
  %r = zext i1 %is_inside to i32
  ret i32 %r
}

define ptr @deeper() {
  %address = call ptr @llvm.returnaddress(i32 1)
  ret ptr %address
}
