; Each function has a symbol, whether it is defined or only declared.
; RUN: minigcn -stop-after=isel %s | FileCheck %s
; CHECK:      symbols:
; CHECK-NEXT:   name: outside, {{.*}}visibility: hidden
; CHECK-NEXT:   name: f
; CHECK:      linkage: weak
declare hidden void @outside()

define weak void @f() {
  call void @outside()
  ret void
}
