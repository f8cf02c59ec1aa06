; A work-group reverses its words through LDS, the memory that its waves share. The fences and the barrier keep
; a wave from reading before the others have written.
;
; CASE: [1,2,3,4,5], 5 -> [5,4,3,2,1]
; CASE: [7*32,9*32], 64 -> [9*32,7*32]
@shared = internal addrspace(3) global [256 x i32] poison

define amdgpu_kernel void @reverse(ptr addrspace(1) %words, i32 %count) {
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %word = getelementptr inbounds i32, ptr addrspace(1) %words, i32 %i
  %mine = load i32, ptr addrspace(1) %word
  %slot = getelementptr inbounds i32, ptr addrspace(3) @shared, i32 %i
  store i32 %mine, ptr addrspace(3) %slot
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %last = sub i32 %count, 1
  %mirror = sub i32 %last, %i
  %other = getelementptr inbounds i32, ptr addrspace(3) @shared, i32 %mirror
  %theirs = load i32, ptr addrspace(3) %other
  store i32 %theirs, ptr addrspace(1) %word
  ret void
}
