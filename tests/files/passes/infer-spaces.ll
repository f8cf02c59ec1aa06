; A flat pointer with one origin gets that space. One with two stays flat.
; RUN: minigcn -run-pass=infer-spaces %s | FileCheck %s
; CHECK:      store i32 1, ptr addrspace(3) %lds
; CHECK-NEXT: store i32 2, ptr %either
define void @f(ptr addrspace(3) %lds, ptr addrspace(1) %global, i1 %c) {
  %a = addrspacecast ptr addrspace(3) %lds to ptr
  %b = addrspacecast ptr addrspace(1) %global to ptr
  %either = select i1 %c, ptr %a, ptr %b
  store i32 1, ptr %a
  store i32 2, ptr %either
  ret void
}
