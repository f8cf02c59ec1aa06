; An external callee may call back into this module. So its callers make room for the LDS of every exported
; function, and it passes the LDS kernel id on, whichever compiler made it.
; RUN: sed -n 's/^; OTHER: //p' %s > other.ll && llvm-link -S %s other.ll -o whole.ll
; RUN: sed -n 's/^; LINKED: /; CASE\x3a /p' %s >> whole.ll && minigcn -filetype=obj %s -o own.o
; RUN: for cc in minigcn llc; do $cc -mcpu=gfx1100 -filetype=obj other.ll -o other.o; ld.lld -shared own.o other.o -o whole.hsaco; minigcn-run --code whole.hsaco --cases whole.ll; done
; OTHER: target triple = "amdgcn-amd-amdhsa"
; OTHER: declare hidden void @mark(i32)
; OTHER: define hidden void @elsewhere(i32 %v) {
; OTHER:   call void @mark(i32 %v)
; OTHER:   ret void
; OTHER: }
; LINKED: @plain: [0]; lds 16 -> [5]
; LINKED: @with_its_own: [0]; lds 16 -> [76]
target triple = "amdgcn-amd-amdhsa"

@own = internal addrspace(3) global i32 poison, align 4
@dynamic = external addrspace(3) global [0 x i32], align 4

declare hidden void @elsewhere(i32)

define hidden void @mark(i32 %v) {
  store volatile i32 %v, ptr addrspace(3) @dynamic
  ret void
}

define amdgpu_kernel void @plain(ptr addrspace(1) %out) {
  call void @elsewhere(i32 5)
  %marked = load volatile i32, ptr addrspace(3) @dynamic
  store i32 %marked, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @with_its_own(ptr addrspace(1) %out) {
  store volatile i32 70, ptr addrspace(3) @own
  call void @elsewhere(i32 6)
  %kept = load volatile i32, ptr addrspace(3) @own
  %marked = load volatile i32, ptr addrspace(3) @dynamic
  %sum = add i32 %kept, %marked
  store i32 %sum, ptr addrspace(1) %out
  ret void
}
