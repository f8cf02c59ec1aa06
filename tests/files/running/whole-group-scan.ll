; As rocPRIM and Triton write kernels: for exactly the largest group, with much dynamic LDS, and with a DPP move that
; is marked noundef although some lanes have no source.
; RUN: minigcn-run --compare %s | FileCheck %s
; CHECK: @k: agrees
target triple = "amdgcn-amd-amdhsa"

@room = external addrspace(3) global [0 x i32]

define amdgpu_kernel void @k(ptr addrspace(1) %out) "amdgpu-flat-work-group-size"="1,192" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %mine = getelementptr [64 x i32], ptr addrspace(3) @room, i32 %id
  store i32 %id, ptr addrspace(3) %mine
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %opposite = sub i32 191, %id
  %theirs = getelementptr [64 x i32], ptr addrspace(3) @room, i32 %opposite
  %value = load i32, ptr addrspace(3) %theirs, !noundef !{}
  %before = call noundef i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %value, i32 273, i32 15, i32 15, i1 false)
  %place = and i32 %id, 15
  %is.first = icmp eq i32 %place, 0
  %kept = select i1 %is.first, i32 0, i32 %before
  %result = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %kept, ptr addrspace(1) %result
  ret void
}
