; A feature that is left out is named where a call uses it. Its declarations alone are no reason to refuse.
; RUN: minigcn %s -o /dev/null
; RUN: sed 's/^;sync//' %s | not minigcn 2>&1 | FileCheck %s --check-prefix=SYNC
; SYNC: global wave sync
; RUN: sed 's/^;rays//' %s | not minigcn 2>&1 | FileCheck %s --check-prefix=RAYS
; RAYS: ray tracing is not supported
; RUN: sed 's/^;gds//' %s | not minigcn 2>&1 | FileCheck %s --check-prefix=GDS
; GDS: the global data share (GDS) is not supported

declare void @llvm.amdgcn.ds.gws.barrier(i32, i32)
declare { i32, i32 } @llvm.amdgcn.ds.bvh.stack.rtn(i32, i32, <4 x i32>, i32 immarg)
declare i32 @llvm.amdgcn.ds.ordered.add(ptr addrspace(2), i32, i32, i32, i1, i32, i1, i1)
declare <vscale x 4 x x86_fp80> @llvm.not.invented.yet(token, metadata, ...)

define void @f() {
;sync  call void @llvm.amdgcn.ds.gws.barrier(i32 0, i32 0)
;rays  call { i32, i32 } @llvm.amdgcn.ds.bvh.stack.rtn(i32 0, i32 0, <4 x i32> poison, i32 0)
;gds   call i32 @llvm.amdgcn.ds.ordered.add(ptr addrspace(2) null, i32 1, i32 0, i32 0, i1 0, i32 0, i1 1, i1 1)
  ret void
}
