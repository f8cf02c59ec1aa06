; Two modules define @through and its variable, at different LDS addresses. Whichever definition the linker exports,
; each kernel must call its own, also after disassembly.
; RUN: sed -n 's/^; OTHER: //p' %s > other.ll && minigcn -filetype=obj other.ll -o other.o
; RUN: minigcn -filetype=obj %s -o own.o && minigcn --disassemble -filetype=obj own.o -o lifted.o
; RUN: minigcn %s | llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx1100 -filetype=obj -o assembled.o
; RUN: for own in own lifted assembled; do ld.lld -shared other.o $own.o -o both.hsaco; minigcn-run --code both.hsaco --cases %s; done
; OTHER: target triple = "amdgcn-amd-amdhsa"
; OTHER: @slot = linkonce_odr addrspace(3) global i32 poison, align 4
; OTHER: define linkonce_odr void @through(i32 %v) noinline {
; OTHER:   store volatile i32 %v, ptr addrspace(3) @slot
; OTHER:   ret void
; OTHER: }
; OTHER: define amdgpu_kernel void @other() {
; OTHER:   call void @through(i32 1)
; OTHER:   ret void
; OTHER: }
; CASE: @f: [0] -> [47]
target triple = "amdgcn-amd-amdhsa"

@slot = linkonce_odr addrspace(3) global i32 poison, align 4
@tile = internal addrspace(3) global [64 x i32] poison, align 16

define linkonce_odr void @through(i32 %v) noinline {
  store volatile i32 %v, ptr addrspace(3) @slot
  ret void
}

define amdgpu_kernel void @f(ptr addrspace(1) %out) {
  store volatile i32 40, ptr addrspace(3) @tile
  call void @through(i32 7)
  %a = load volatile i32, ptr addrspace(3) @tile
  %b = load volatile i32, ptr addrspace(3) @slot
  %sum = add i32 %a, %b
  store i32 %sum, ptr addrspace(1) %out
  ret void
}
