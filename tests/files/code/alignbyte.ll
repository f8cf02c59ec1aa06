; llvm.amdgcn.alignbyte shifts two words right by 0 to 3 bytes. Only the two low bits of the count matter.
; RUN: minigcn %s | FileCheck %s
; RUN: for cpu in gfx1100 gfx900 gfx942; do \
; RUN:   minigcn-run -mcpu=$cpu -verify-machineinstrs --cases %s && \
; RUN:   minigcn-run -mcpu=$cpu -verify-machineinstrs --compare %s && \
; RUN:   llc -mcpu=$cpu -filetype=obj %s -o llc.o && minigcn-run -mcpu=$cpu --compare --code llc.o %s || exit 1; \
; RUN: done
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: {{^}}f:
; CHECK: v_alignbyte_b32 v0, v0, v1, v2
; CASE: 287454020, 1432778632, [0,1,2,3,5] -> [1432778632,1146447479,860116326,573785173,1146447479]
define i32 @f(i32 %high, i32 %low, i32 %count) {
  %word = call i32 @llvm.amdgcn.alignbyte(i32 %high, i32 %low, i32 %count)
  ret i32 %word
}

; More scalar sources than one instruction can read, and a count with bits that the instruction does not look at.
define amdgpu_kernel void @scalars(ptr addrspace(1) %out, i32 %high, i32 %low, i32 %count) {
  %first = call i32 @llvm.amdgcn.alignbyte(i32 %high, i32 %low, i32 %count)
  %second = call i32 @llvm.amdgcn.alignbyte(i32 %first, i32 305419896, i32 1065353219)
  store i32 %second, ptr addrspace(1) %out
  ret void
}

; One constant for a source of 32 bits and one of 16 is two literals, and an instruction has room for one.
define i32 @same_constant(i32 %high) {
  %low = call i32 @llvm.amdgcn.alignbyte(i32 2010802850, i32 %high, i32 2010802850)
  %word = call i32 @llvm.amdgcn.alignbyte(i32 %low, i32 305419897, i32 305419897)
  ret i32 %word
}
