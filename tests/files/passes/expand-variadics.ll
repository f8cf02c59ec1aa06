; Each variable argument lies at the next multiple of 4 bytes, and a va_list is a flat pointer to those.
; RUN: minigcn -run-pass=expand-variadics %s | FileCheck %s
; CHECK-LABEL: define i16 @callee(ptr %list, ptr %varargs)
; CHECK:       store ptr %varargs, ptr %list
; CHECK:       [[SLOT:%[0-9]+]] = load ptr, ptr %list
; CHECK:       getelementptr i8, ptr [[SLOT]], i32 4
; CHECK:       load i16, ptr [[SLOT]]
; CHECK-LABEL: define i16 @caller
; CHECK:       [[BUFFER:%[0-9]+]] = alloca [12 x i8], align 4, addrspace(5)
; CHECK:       store i16 1
; CHECK:       getelementptr i8, ptr addrspace(5) [[BUFFER]], i32 4
; CHECK-NEXT:  store double
; CHECK:       call i16 @callee(ptr %list, ptr %{{[0-9]+}})
define i16 @callee(ptr %list, ...) {
  call void @llvm.va_start.p0(ptr %list)
  %first = va_arg ptr %list, i16
  call void @llvm.va_end.p0(ptr %list)
  ret i16 %first
}

define i16 @caller(ptr %list) {
  %r = call i16 (ptr, ...) @callee(ptr %list, i16 1, double 2.0)
  ret i16 %r
}
