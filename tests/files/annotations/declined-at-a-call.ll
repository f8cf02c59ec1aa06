; An input that a call declines leaves its SGPRs to the inreg arguments of that call, and of no other.
; RUN: minigcn -mcpu=gfx1100 %s -o - | FileCheck %s
; RUN: minigcn -mcpu=gfx1100 -stop-after=parse %s -o - | minigcn -mcpu=gfx1100 -o - | FileCheck %s
; RUN: llc -mcpu=gfx1100 %s -o - | FileCheck %s
target triple = "amdgcn-amd-amdhsa"

declare void @callee(<4 x i32> inreg, i32 inreg)

; CHECK-LABEL: declining:
; CHECK: s_mov_b32 s4, 55
define void @declining() {
  call void @callee(<4 x i32> inreg zeroinitializer, i32 inreg 55) "amdgpu-no-dispatch-ptr"
  ret void
}

; CHECK-LABEL: plain:
; CHECK: s_mov_b32 s16, 55
define void @plain() {
  call void @callee(<4 x i32> inreg zeroinitializer, i32 inreg 55)
  ret void
}
