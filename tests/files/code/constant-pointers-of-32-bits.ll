; Address space 6. Our code and llc's agree with the IR.
; RUN: for flags in -O0 -O2 -mcpu=gfx942; do \
; RUN:   minigcn-run $flags -verify-machineinstrs --cases %s && \
; RUN:   minigcn-run $flags -verify-machineinstrs --compare %s || exit 1; \
; RUN: done
; RUN: llc -mcpu=gfx1100 -filetype=obj %s -o llc.o && minigcn-run --compare --code llc.o %s
; RUN: minigcn %s | FileCheck %s
target triple = "amdgcn-amd-amdhsa"

; Only a step that cannot wrap may go into the instruction.
; CHECK-LABEL: {{^}}fields:
; CHECK-DAG:   0x1234
; CHECK-DAG:   s_load_b32 s{{[0-9]+}}, s[{{.*}}], 0x8
; CHECK-DAG:   s_add_i32 s{{[0-9]+}}, s{{[0-9]+}}, 20
; CASE: @fields: [1,2,3,4,5,6] -> 9
define i32 @fields(ptr addrspace(6) inreg %table) #0 {
  %near = getelementptr inbounds i32, ptr addrspace(6) %table, i32 2
  %far = getelementptr i32, ptr addrspace(6) %table, i32 5
  %a = load i32, ptr addrspace(6) %near
  %b = load i32, ptr addrspace(6) %far
  %sum = add i32 %a, %b
  ret i32 %sum
}

; CASE: @wraps: 0xfffffffc -> {0x123400000004,0x123500000004}
define { ptr, ptr } @wraps(ptr addrspace(6) %pointer) #0 {
  %narrow = getelementptr i8, ptr addrspace(6) %pointer, i32 8
  %first = addrspacecast ptr addrspace(6) %narrow to ptr
  %flat = addrspacecast ptr addrspace(6) %pointer to ptr
  %second = getelementptr i8, ptr %flat, i32 8
  %half = insertvalue { ptr, ptr } poison, ptr %first, 0
  %both = insertvalue { ptr, ptr } %half, ptr %second, 1
  ret { ptr, ptr } %both
}

; CASE: @narrow: 0x500000010 -> 16
define ptr addrspace(6) @narrow(ptr addrspace(4) %pointer) {
  %low = addrspacecast ptr addrspace(4) %pointer to ptr addrspace(6)
  ret ptr addrspace(6) %low
}

define amdgpu_kernel void @argument(ptr addrspace(6) %table, ptr addrspace(1) %out) #0 {
  %id = call i32 @llvm.amdgcn.workgroup.id.x()
  %from = getelementptr i32, ptr addrspace(6) %table, i32 %id
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  call void @llvm.memcpy.p1.p6.i32(ptr addrspace(1) align 4 %to, ptr addrspace(6) align 4 %from, i32 4, i1 false)
  ret void
}

attributes #0 = { "amdgpu-32bit-address-high-bits"="0x1234" }
