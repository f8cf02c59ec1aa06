; The mode in which a function returns is part of its result.
; RUN: minigcn-run --compare %s
; RUN: sed 's/set.rounding(i32 2)/set.rounding(i32 3)/' %s | minigcn -filetype=obj -o other.o
; RUN: not minigcn-run --compare --code other.o %s 2>&1 | FileCheck %s
; CHECK: the bits of MODE that it changes: the code gives 10 (0xa), but the IR gives 0x5

define void @f() {
  call void @llvm.set.rounding(i32 2)
  ret void
}
