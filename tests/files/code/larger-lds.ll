; gfx950 has 160 KiB of LDS, whose addresses go beyond an instruction's 16-bit offset.
; RUN: minigcn-run -mcpu=gfx950 --cases %s
; RUN: not minigcn -mcpu=gfx942 %s 2>&1 | FileCheck %s --check-prefix=SMALL
; RUN: sed 's/40960/40961/' %s | not minigcn -mcpu=gfx950 2>&1 | FileCheck %s --check-prefix=LARGE
; SMALL: unsupported: {{.*}}65536
; LARGE: unsupported: {{.*}}163840
target triple = "amdgcn-amd-amdhsa"

@words = internal addrspace(3) global [40960 x i32] poison

; The two places are 128 KiB apart.
; CASE: i32[0], 40959 -> void; at %out i32[7]
define amdgpu_kernel void @f(ptr addrspace(1) %out, i32 %index) {
  store i32 7, ptr addrspace(3) getelementptr (i32, ptr addrspace(3) @words, i32 40959)
  store i32 9, ptr addrspace(3) getelementptr (i32, ptr addrspace(3) @words, i32 8191)
  %place = getelementptr i32, ptr addrspace(3) @words, i32 %index
  %word = load i32, ptr addrspace(3) %place
  store i32 %word, ptr addrspace(1) %out
  ret void
}
