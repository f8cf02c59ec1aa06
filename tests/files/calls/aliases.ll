; An alias has a symbol at its aliasee's address. Only one that the linker may replace is used by that symbol.
; RUN: %S/inputs/everywhere.sh %s llc
; RUN: llvm-readelf --syms direct.o | sort -k8 | FileCheck %s
; RUN: llvm-readelf --syms assembled.o | sort -k8 | FileCheck %s
; RUN: minigcn %s | FileCheck %s --check-prefix=CODE
; CASE: [1,20] -> [91,604]
; CHECK-DAG: {{0+}}[[#%x,AT:]] [[#SIZE:]] FUNC GLOBAL DEFAULT {{[0-9]+}} triple
; CHECK-DAG: {{0+}}[[#AT]]     [[#SIZE]]  FUNC GLOBAL HIDDEN  {{[0-9]+}} times_three
; CHECK-DAG: {{0+}}[[#AT]]     [[#SIZE]]  FUNC WEAK   DEFAULT {{[0-9]+}} hook
; CHECK-DAG: {{0+}}4 4 OBJECT WEAK DEFAULT {{[0-9]+}} second
; CHECK-DAG: {{0+}}8 4 OBJECT GLOBAL DEFAULT {{[0-9]+}} third
; CODE-LABEL: {{^}}f:
; CODE-NOT:   times_three@
; CODE-DAG:   hook@gotpcrel32
; CODE-DAG:   second@gotpcrel32
target triple = "amdgcn-amd-amdhsa"

define i32 @f(i32 %x) {
  %a = call i32 @times_three(i32 %x)
  %b = call i32 @hook(i32 %a)
  %callee = load ptr, ptr addrspace(4) @pointer
  %c = call i32 %callee(i32 %b)
  %d = load i32, ptr addrspace(1) @second
  %e = load i32, ptr @third
  %sum = add i32 %d, %e
  %r = add i32 %c, %sum
  ret i32 %r
}

@numbers = addrspace(1) global [3 x i32] [i32 1, i32 4, i32 60]
@inner = internal alias i32, getelementptr (i32, ptr addrspace(1) @numbers, i64 1)
@second = weak alias i32, ptr addrspace(1) @inner
@third = alias i32, addrspacecast (ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @inner, i64 4) to ptr)
@times_three = hidden alias i32 (i32), ptr @triple
@hook = weak alias i32 (i32), ptr @times_three
@pointer = addrspace(4) constant ptr @times_three

define i32 @triple(i32 %x) {
  %r = mul i32 %x, 3
  ret i32 %r
}
