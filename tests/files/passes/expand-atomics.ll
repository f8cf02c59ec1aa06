; An atomic that the hardware lacks becomes a loop. One that it has stays.
; RUN: minigcn -run-pass=expand-atomics %s | FileCheck %s
; CHECK-LABEL: @lacking
; CHECK-NOT:   atomicrmw
; CHECK:       cmpxchg
; CHECK-NOT:   atomicrmw
; CHECK-LABEL: @native
; CHECK:       atomicrmw add
define void @lacking(ptr addrspace(1) %p, i32 %x) {
  %old = atomicrmw nand ptr addrspace(1) %p, i32 %x monotonic
  ret void
}

define void @native(ptr addrspace(1) %p, i32 %x) {
  %old = atomicrmw add ptr addrspace(1) %p, i32 %x monotonic
  ret void
}
