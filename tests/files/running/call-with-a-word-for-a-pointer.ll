; At -O0, HIP's malloc calls the device library with i64 where that has a pointer.
; RUN: minigcn-run %s 8 | FileCheck %s
; RUN: minigcn-run -O0 %s 8 | FileCheck %s
; CHECK: 24
define internal ptr addrspace(1) @advance(ptr addrspace(1) %p) {
  %q = getelementptr i8, ptr addrspace(1) %p, i64 16
  ret ptr addrspace(1) %q
}

define i64 @f(i64 %x) {
  %y = call i64 @advance(i64 %x)
  ret i64 %y
}
