; Code that is disassembled or lifted still finds data in a section with a name of its own.
; RUN: llc -mcpu=gfx1100 -filetype=obj %s -o llc.o
; RUN: minigcn --disassemble llc.o | llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx1100 -filetype=obj -o listed.o
; RUN: minigcn --disassemble -filetype=obj llc.o -o lifted.o
; RUN: for code in listed.o lifted.o; do llvm-readelf -r $code | FileCheck %s; minigcn-run --compare --code $code %s; done
; RUN: minigcn -filetype=hsaco %s -o linked.hsaco && minigcn-run --compare --code linked.hsaco %s
; CHECK-DAG: R_AMDGPU_REL32_LO
; CHECK-DAG: .relatables
; CHECK-DAG: R_AMDGPU_ABS64
target triple = "amdgcn-amd-amdhsa"

@counter = protected addrspace(1) global i32 5
@table = protected addrspace(1) global ptr addrspace(1) @counter, section "tables"

define i32 @f() {
  %p = load ptr addrspace(1), ptr addrspace(1) @table
  %v = load i32, ptr addrspace(1) %p
  ret i32 %v
}
