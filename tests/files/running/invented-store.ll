; Only work-item 0 stores. If all did, memory would end the same, but another wave could see the difference.
; RUN: minigcn %s -o right.s && sed '/v_cmpx_eq/d' right.s > wrong.s && not cmp -s right.s wrong.s
; RUN: for name in right wrong; do llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx1100 -filetype=obj $name.s -o $name.o; done
; RUN: minigcn-run --compare --code right.o %s
; RUN: not minigcn-run --compare --code wrong.o %s 2>&1 | FileCheck %s
; CHECK: the code stores where the IR has only another work-item do so
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @f(ptr addrspace(1) %out, i32 %x) "amdgpu-flat-work-group-size"="1,32" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %is_first = icmp eq i32 %id, 0
  br i1 %is_first, label %first, label %end
first:
  store i32 %x, ptr addrspace(1) %out
  br label %end
end:
  ret void
}
