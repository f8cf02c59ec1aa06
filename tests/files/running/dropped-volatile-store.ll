; A volatile store must be made even if another overwrites it.
; RUN: llc -mcpu=gfx1100 %s -o right.s && sed '0,/global_store/{/global_store/d}' right.s > wrong.s && not cmp -s right.s wrong.s
; RUN: for name in right wrong; do llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx1100 -filetype=obj $name.s -o $name.o; done
; RUN: minigcn-run --compare --code right.o %s
; RUN: minigcn-run --compare --code wrong.o %s && status=0 || status=$?; test $status = 1
target triple = "amdgcn-amd-amdhsa"

define void @f(ptr addrspace(1) %bell) {
  store volatile i32 1, ptr addrspace(1) %bell
  store volatile i32 2, ptr addrspace(1) %bell
  ret void
}
