; A line end is white space like any other, so this reads the same as it is, on one line, and a word to a line.
; RUN: llvm-as %s -o /dev/null
; RUN: minigcn -stop-after=parse %s -o plain
; RUN: grep -v '^;' %s | tr '\n' ' ' | minigcn -stop-after=parse | diff plain -
; RUN: grep -v '^;' %s | tr ' ' '\n' | minigcn -stop-after=parse | diff plain -
; RUN: FileCheck %s < plain
; CHECK: declare i32 @g(i32) noinline
; CHECK: define weak_odr i32 @f(i32 %x) "amdgpu-num-vgpr"="32" section "code" align 512 {
module asm ""
$f = comdat any
@v = global i32 0, align 4 #0

declare i32 @g(i32)
    noinline
declare i32 @llvm.ctpop.i32(i32)
    nounwind

define weak_odr i32 @f(i32 %x) unnamed_addr #1 section "code" comdat align 512 {
  %r = call i32 @g(i32 %x)
      #0
  %s = call i32 @llvm.ctpop.i32(i32 %x)
      nounwind
  ret i32 %r
  uselistorder i32 %x, { 1, 0 }
}

attributes #0 = { "any"="thing" }
attributes #1 = { nounwind memory(argmem: read) "amdgpu-num-vgpr"="32" }
^0 = module: (path: "a", hash: (0, 0, 0, 0, 0))
^1 = flags: 8
