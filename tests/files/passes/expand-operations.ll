; An atomic that the hardware lacks, a copy of unknown length and a remainder each become a loop.
; What the hardware can do stays.
; RUN: minigcn -run-pass=expand-operations %s | FileCheck %s
; CHECK-LABEL: @lacking
; CHECK-NOT:   atomicrmw
; CHECK:       cmpxchg
; CHECK-NOT:   atomicrmw
; CHECK-LABEL: @native
; CHECK:       atomicrmw add
; CHECK-LABEL: @copy
; CHECK-NOT:   i32 %n, i1 false)
; CHECK:       phi i64
; CHECK-NOT:   i32 %n, i1 false)
; CHECK-LABEL: @remainder
; CHECK-NOT:   = frem
; CHECK:       phi
; CHECK-NOT:   = frem
define void @lacking(ptr addrspace(1) %p, i32 %x) {
  %old = atomicrmw nand ptr addrspace(1) %p, i32 %x monotonic
  ret void
}

define void @native(ptr addrspace(1) %p, i32 %x) {
  %old = atomicrmw add ptr addrspace(1) %p, i32 %x monotonic
  ret void
}

define void @copy(ptr addrspace(1) %to, ptr addrspace(1) %from, i32 %n) {
  call void @llvm.memcpy.p1.p1.i32(ptr addrspace(1) %to, ptr addrspace(1) %from, i32 %n, i1 false)
  ret void
}

define float @remainder(float %a, float %b) {
  %r = frem float %a, %b
  ret float %r
}
