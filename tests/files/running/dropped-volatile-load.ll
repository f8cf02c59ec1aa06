; A volatile load must be made even if nothing uses it.
; RUN: llc -mcpu=gfx1100 %s -o right.s && sed '/global_load/d' right.s > wrong.s && not cmp -s right.s wrong.s
; RUN: for name in right wrong; do llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx1100 -filetype=obj $name.s -o $name.o; done
; RUN: minigcn-run --compare --code right.o %s
; RUN: minigcn-run --compare --code wrong.o %s && status=0 || status=$?; test $status = 1
target triple = "amdgcn-amd-amdhsa"

define i32 @f(ptr addrspace(1) %status, i32 %x) {
  %unused = load volatile i32, ptr addrspace(1) %status
  ret i32 %x
}
