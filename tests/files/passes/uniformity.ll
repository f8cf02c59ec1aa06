; A branch that all lanes agree on is a scalar branch. Any other switches lanes off.
; RUN: minigcn -stop-after=isel %s | FileCheck %s
; CHECK-LABEL: {{^}}name: uniform
; CHECK-NOT:   SAVEEXEC
; CHECK:       S_CBRANCH_SCC
; CHECK-NOT:   SAVEEXEC
; CHECK-LABEL: {{^}}name: divergent
; CHECK:       SAVEEXEC
define amdgpu_cs void @uniform(ptr addrspace(1) %p, i32 inreg %x) {
entry:
  %c = icmp eq i32 %x, 7
  br i1 %c, label %then, label %done
then:
  store i32 1, ptr addrspace(1) %p
  br label %done
done:
  ret void
}

define amdgpu_cs void @divergent(ptr addrspace(1) %p, i32 %x) {
entry:
  %c = icmp eq i32 %x, 7
  br i1 %c, label %then, label %done
then:
  store i32 1, ptr addrspace(1) %p
  br label %done
done:
  ret void
}
