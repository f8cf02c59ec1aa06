; A flat alloca becomes a cast of a private one.
; RUN: minigcn -run-pass=private-allocas %s | FileCheck %s
; CHECK:      [[SLOT:%[0-9]+]] = alloca i32, {{.*}}addrspace(5)
; CHECK-NEXT: %p = addrspacecast ptr addrspace(5) [[SLOT]] to ptr
define void @f() {
  %p = alloca i32
  store volatile i32 1, ptr %p
  ret void
}
