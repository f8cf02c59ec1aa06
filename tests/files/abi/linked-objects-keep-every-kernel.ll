; A linker keeps each object's note. Disassembly and lifting describe the kernels of all of them.
; RUN: minigcn -filetype=obj %s -o first.o && sed 's/@first/@second/' %s | minigcn -filetype=obj -o second.o
; RUN: ld.lld -shared first.o second.o -o both.hsaco
; RUN: minigcn --disassemble both.hsaco | FileCheck %s
; RUN: minigcn --disassemble -filetype=obj both.hsaco | llvm-readelf --notes - | FileCheck %s
; CHECK: .name: out
; CHECK: .symbol: first.kd
; CHECK: .name: out
; CHECK: .symbol: second.kd
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @first(ptr addrspace(1) %out) {
  store i32 1, ptr addrspace(1) %out
  ret void
}
