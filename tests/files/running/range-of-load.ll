; A loaded value outside its !range is poison, so llc's constant 0 is right.
; RUN: llc -mcpu=gfx1100 -filetype=obj %s -o llc.o
; RUN: minigcn-run --compare --code llc.o %s
target triple = "amdgcn-amd-amdhsa"

define i32 @f(ptr addrspace(1) %p) {
  %byte = load i32, ptr addrspace(1) %p, !range !0, !noundef !{}
  %r = lshr i32 %byte, 8
  ret i32 %r
}

!0 = !{i32 0, i32 256}
