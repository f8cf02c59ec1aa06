; On gfx950 each lane's 12 or 16 bytes go to a slot of 16, and LDS goes on past 64 KiB.
; RUN: llc -mcpu=gfx950 -filetype=obj %s -o llc.o
; RUN: minigcn-run --cases --code llc.o %s
; RUN: minigcn-run --cases -mcpu=gfx950 %s
target triple = "amdgcn-amd-amdhsa"

@lds = internal addrspace(3) global [40000 x i32] poison, align 16

; CASE: @sixteen: [0*8], i32[iota*16], 39000; group 2; grid 2 -> [8,9,10,11,4,5,6,7]
define amdgpu_kernel void @sixteen(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %word) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %other = sub i32 2, %lane
  %from = getelementptr <4 x i32>, ptr addrspace(1) %in, i32 %other
  %base = getelementptr i32, ptr addrspace(3) @lds, i32 %word
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %from, ptr addrspace(3) %base, i32 16, i32 0, i32 0)
  %slot = getelementptr <4 x i32>, ptr addrspace(3) %base, i32 %lane
  %value = load <4 x i32>, ptr addrspace(3) %slot
  %to = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 %lane
  store <4 x i32> %value, ptr addrspace(1) %to, align 4
  ret void
}

; The buffer ends within the second lane's bytes, and each slot keeps its last word.
; CASE: @twelve: [0*8], i32[iota*16], 20000; group 2; grid 2 -> [0,1,2,-1,3,4,0,-1]
define amdgpu_kernel void @twelve(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %word) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %base = getelementptr i32, ptr addrspace(3) @lds, i32 %word
  %slot = getelementptr <4 x i32>, ptr addrspace(3) %base, i32 %lane
  store <4 x i32> splat (i32 -1), ptr addrspace(3) %slot
  fence syncscope("workgroup") release
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %in, i16 0, i64 20, i32 159744)
  %offset = mul i32 %lane, 12
  call void @llvm.amdgcn.raw.ptr.buffer.load.lds(ptr addrspace(8) %buffer, ptr addrspace(3) %base, i32 12, i32 %offset, i32 0, i32 0, i32 0)
  %value = load <4 x i32>, ptr addrspace(3) %slot
  %to = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 %lane
  store <4 x i32> %value, ptr addrspace(1) %to, align 4
  ret void
}
