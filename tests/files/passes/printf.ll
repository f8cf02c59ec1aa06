; A call of OpenCL's printf becomes a record in the printf buffer, and a format in the metadata.
; RUN: minigcn -stop-after=printf %s | FileCheck %s
; CHECK:     call ptr addrspace(1) @__printf_alloc(i32 8)
; CHECK-NOT: call {{.*}}@printf
; CHECK:     !"1:1:4:%d\5C72 done"

; The interpreter prints the values as they are, so a run checks both.
; RUN: for options in "" -O0 -mcpu=gfx900 -mcpu=gfx942 -amdhsa-code-object-version=4; do \
; RUN:   minigcn-run $options %s -7 0.1 --grid 1 | FileCheck %s --check-prefix=TEXT || exit 1; done
; RUN: minigcn-run --compare %s
; TEXT:      {{^}}four|our| -7 249 fff9 -7,1 7,-1,2 0.100000001 0.10 100%{{$}}
; TEXT-NEXT: {{^}}0: done{{$}}

; Other functions of that name are left alone, as LLVM leaves them.
; RUN: sed 's/^declare i32 @printf.*/& nobuiltin/' %s | minigcn | FileCheck %s --check-prefix=CALLED
; RUN: sed 's/call i32 .*@printf.*/& nobuiltin/' %s | minigcn -stop-after=parse | minigcn | FileCheck %s --check-prefix=CALLED
; RUN: { cat %s; echo '!llvm.module.flags = !{!0} !0 = !{i32 7, !"openmp", i32 51}'; } | minigcn -stop-after=parse | minigcn | FileCheck %s --check-prefix=CALLED
; CALLED:     printf@
; CALLED-NOT: amdhsa.printf

; RUN: sed 's/^@done = private addrspace(4) constant/@done = private addrspace(4) global/' %s | not minigcn 2>&1 | FileCheck %s --check-prefix=VARIABLE
; VARIABLE: error: unsupported: printf's format must be a constant string
target triple = "amdgcn-amd-amdhsa"

@all = private addrspace(4) constant [54 x i8] c"%s|%s| %d %hhu %hx %v2hhd %v3hd %.9f %.2v1hf 100%%\0A\00\00\00"
@done = private addrspace(4) constant [9 x i8] c"%d: done\00"
@four = private addrspace(4) constant [5 x i8] c"four\00"

declare i32 @printf(ptr addrspace(4), ...)

define amdgpu_kernel void @k(i16 %n, float %x) {
  %byte = trunc i16 %n to i8
  %pair = insertelement <2 x i8> <i8 0, i8 1>, i8 %byte, i32 0
  %double = fpext float %x to double
  %half = fptrunc float %x to half
  %one = bitcast half %half to <1 x half>
  %status = call i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) @all, ptr addrspace(4) @four, ptr addrspace(4) getelementptr ([5 x i8], ptr addrspace(4) @four, i32 0, i32 1), i16 %n, i8 %byte, i16 %n, <2 x i8> %pair, <3 x i16> <i16 7, i16 -1, i16 2>, double %double, <1 x half> %one)
  call i32 @printf(ptr addrspace(4) @done, i32 %status, i32 99)
  ret void
}
