; After an acquire, later loads must not find stale lines in the caches. A relaxed load needs nothing.
; RUN: minigcn -stop-after=memory-model %s | FileCheck %s
; CHECK-LABEL: {{^}}name: acquires
; CHECK:       GLOBAL_LOAD_DWORD
; CHECK-NEXT:  WAITCNT
; CHECK-DAG:   BUFFER_GL0_INV
; CHECK-DAG:   BUFFER_GL1_INV
; CHECK-LABEL: {{^}}name: relaxed
; CHECK-NOT:   _INV
define i32 @acquires(ptr addrspace(1) %p) {
  %v = load atomic i32, ptr addrspace(1) %p syncscope("agent") acquire, align 4
  ret i32 %v
}

define i32 @relaxed(ptr addrspace(1) %p) {
  %v = load atomic i32, ptr addrspace(1) %p syncscope("agent") monotonic, align 4
  ret i32 %v
}
