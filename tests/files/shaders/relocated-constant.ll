; The driver's linker patches such a constant into the code, so it must be an absolute relocation (llc 22).
; RUN: minigcn %s -o direct.s && FileCheck %s < direct.s
; RUN: minigcn -filetype=obj %s -o own.o && llvm-readelf -r own.o | FileCheck --check-prefix=OBJECT %s
; RUN: minigcn -stop-after=fold %s -o stored.ll && minigcn stored.ll | diff - direct.s
; RUN: minigcn-run --compare %s
; RUN: llc -mcpu=gfx1100 -filetype=obj %s -o llc.o && minigcn-run --compare --code llc.o %s
; RUN: sed 's/"ga[p]"/"f"/' %s | not minigcn 2>&1 | FileCheck --check-prefix=TAKEN %s
; CHECK:  gap@abs32@lo
; OBJECT: R_AMDGPU_ABS32_LO {{.*}} gap
; TAKEN:  error: unsupported: '@f' names a relocated constant
target triple = "amdgcn-amd-amdpal"

define amdgpu_cs void @f(ptr addrspace(1) %p, i32 %x) {
  %a = call i32 @llvm.amdgcn.reloc.constant(metadata !0)
  %b = call i32 @llvm.amdgcn.reloc.constant(metadata !{!"gap"})
  %product = mul i32 %a, %x
  %sum = add i32 %product, %b
  store i32 %sum, ptr addrspace(1) %p
  ret void
}

!0 = !{!"gap", i32 4}
