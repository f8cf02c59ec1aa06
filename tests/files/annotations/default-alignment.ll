; A definition or an alloca that states no alignment gets LLVM's preferred one (DataLayout::getPreferredAlign), which
; opt counts on. A declaration has only its type's.
; RUN: minigcn -stop-after=parse %s | FileCheck %s
target triple = "amdgcn-amd-amdhsa"

; CHECK: @sixteen_bytes = {{.*}}, align 4
@sixteen_bytes = addrspace(1) global [4 x i32] zeroinitializer
; CHECK: @larger = {{.*}}, align 16
@larger = addrspace(1) global [17 x i8] zeroinitializer
; CHECK: @tile = {{.*}}, align 16
@tile = internal addrspace(3) global [9 x i32] poison
; CHECK: @structs = {{.*}}, align 8
@structs = addrspace(1) global [2 x <{ i8, i16 }>] zeroinitializer
; CHECK: @stated = {{.*}}, align 4
@stated = addrspace(1) global [9 x i32] zeroinitializer, align 4
; CHECK: @declared = {{.*}}, align 4
@declared = external addrspace(1) global [9 x i32]

define void @f() {
; CHECK: %struct = alloca { i8 }, align 8
  %struct = alloca { i8 }, addrspace(5)
; CHECK: %array = alloca [9 x i32], align 4
  %array = alloca [9 x i32], addrspace(5)
  ret void
}
