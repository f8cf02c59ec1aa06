; The first function's error is found only by selection, and the second's by the verifier. Still the first is reported,
; whatever the options. An error of the module comes before both.
; RUN: for flags in -O2 -O0 -j2 -print-after-all -print-before=prepare -stop-after=isel --explain=page.html; do \
; RUN:   not minigcn $flags %s 2> errors && grep 'error:' errors | FileCheck %s || exit 1; \
; RUN:   sed 's/^; MODULE: //' %s | not minigcn $flags 2> errors && grep 'error: .*absent' errors || exit 1; \
; RUN: done
; CHECK: error: unsupported: a function's private variables may take at most
define amdgpu_kernel void @first() {
  %p = alloca [1000000 x i32], addrspace(5)
  store volatile i32 1, ptr addrspace(5) %p
  ret void
}

define amdgpu_kernel void @second() {
  %a = add i32 %a, 1
  ret void
}
; MODULE: @pointer = addrspace(1) global ptr addrspace(1) @absent

; A stray brace is blamed where it stands, and is not taken for the end of a body that is read late.
; RUN: sed 's/add i32 %a, 1$/add } %a, 1/' %s | not minigcn 2>&1 | grep "error: .*expected a type, found '}'"
