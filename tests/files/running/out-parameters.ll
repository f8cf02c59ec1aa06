; An outside function fills in an alloca that nothing has written, so what depends on that is compared.
; RUN: for cpu in gfx1100 gfx900; do minigcn-run -mcpu=$cpu --compare %s || exit 1; done
; RUN: llc -mcpu=gfx1100 -filetype=obj %s -o llc.o && minigcn-run --compare --code llc.o %s
; RUN: sed 's/add i32 %x, 1/add i32 %x, 2/' %s | minigcn -filetype=obj -o wrong.o
; RUN: not minigcn-run --compare --code wrong.o %s 2>&1 | FileCheck %s
; CHECK: wrong value: @f
; RUN: sed 's/@find(ptr)/@find(ptr readonly)/' %s > unwritten.ll
; RUN: minigcn-run --compare unwritten.ll > log && false || test $? = 77; grep 'an address depends on undef' log
target triple = "amdgcn-amd-amdhsa"

declare void @find(ptr)

define i32 @f() {
  %slot = alloca ptr, addrspace(5)
  %flat = addrspacecast ptr addrspace(5) %slot to ptr
  call void @find(ptr %flat)
  %found = load ptr, ptr addrspace(5) %slot
  %x = load i32, ptr %found
  %r = add i32 %x, 1
  ret i32 %r
}

; The buffer that holds variable arguments is not one.
declare void @log(...)

define void @g() {
  call void (...) @log()
  ret void
}
