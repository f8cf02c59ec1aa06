; A file in the manner of people, not of compilers, gives llvm-mc's object. It can be run against IR that means the same.
; RUN: %tests/check_assembler.py %build/minigcn "$(dirname "$(command -v llvm-mc)")" gfx1100 %S/inputs/by-hand.s
; RUN: minigcn-run --cases --code %S/inputs/by-hand.s %s
; RUN: minigcn -filetype=hsaco %S/inputs/by-hand.s -o linked.hsaco
; RUN: minigcn-run --cases --code linked.hsaco %s
; RUN: minigcn -x assembler < %S/inputs/by-hand.s | FileCheck %s
; CHECK: s_load_b64 s[4:5], s[0:1], 0x0
target triple = "amdgcn-amd-amdhsa"

; CASE: i32[0*4]; group 4 -> [0,3,6,9]
define amdgpu_kernel void @fill(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %place = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %value = mul i32 %id, 3
  store i32 %value, ptr addrspace(1) %place
  ret void
}
