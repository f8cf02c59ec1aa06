; A call's result outside its !range is poison, so llc's constant 0 is right.
; RUN: llc -mcpu=gfx1100 -filetype=obj %s -o llc.o
; RUN: minigcn-run --compare --code llc.o %s
target triple = "amdgcn-amd-amdhsa"

define i32 @same(i32 %x) noinline {
  ret i32 %x
}

define i32 @f(i32 %x) {
  %byte = call i32 @same(i32 %x), !range !0, !noundef !{}
  %r = lshr i32 %byte, 8
  ret i32 %r
}

!0 = !{i32 0, i32 256}
