; The interpreter and the simulator on RDNA 4's intrinsics. The code is llc's, so minigcn plays no part.
; RUN: llc -mcpu=gfx1201 -filetype=obj %s -o llc.o
; RUN: minigcn-run --cases --code llc.o %s
; RUN: minigcn-run --compare --code llc.o %s
; RUN: not minigcn-run --code llc.o --function group_ids --grid 1x65537 --group 1x1 %s 'i32[0*3]' 2>&1 | FileCheck %s
; CHECK: at most 65536 work-groups in y and in z
target triple = "amdgcn-amd-amdhsa"

@shared = internal addrspace(3) global [64 x i32] poison

; Each wave reads the other's number.
; CASE: @split_barrier: i32[7*64] -> [1*32,0*32]
define amdgpu_kernel void @split_barrier(ptr addrspace(1) %out) "amdgpu-flat-work-group-size"="64,64" {
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %wave = call i32 @llvm.amdgcn.wave.id()
  %mine = getelementptr i32, ptr addrspace(3) @shared, i32 %item
  store i32 %wave, ptr addrspace(3) %mine
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier.signal(i32 -1)
  %other = xor i32 %item, 32
  %theirs = getelementptr i32, ptr addrspace(3) @shared, i32 %other
  call void @llvm.amdgcn.s.barrier.wait(i16 -1)
  fence syncscope("workgroup") acquire
  %value = load i32, ptr addrspace(3) %theirs
  %place = getelementptr i32, ptr addrspace(1) %out, i32 %item
  store i32 %value, ptr addrspace(1) %place
  ret void
}

; CASE: @group_ids: i32[0*3]; grid 6x70x9; group 1x1x1; first 5,69,8 -> [5,69,8]
define amdgpu_kernel void @group_ids(ptr addrspace(1) %out) {
  %x = call i32 @llvm.amdgcn.workgroup.id.x()
  %y = call i32 @llvm.amdgcn.workgroup.id.y()
  %z = call i32 @llvm.amdgcn.workgroup.id.z()
  %with_x = insertelement <3 x i32> poison, i32 %x, i32 0
  %with_y = insertelement <3 x i32> %with_x, i32 %y, i32 1
  %all = insertelement <3 x i32> %with_y, i32 %z, i32 2
  store <3 x i32> %all, ptr addrspace(1) %out, align 4
  ret void
}

; CASE: @permute: [7,7,7,7], [10,11,12,13], [2,17,0,15] -> [12,11,10,7]
define i32 @permute(i32 %old, i32 %x, i32 %select) {
  %r = call i32 @llvm.amdgcn.permlane16.var(i32 %old, i32 %x, i32 %select, i1 false, i1 false)
  ret i32 %r
}

; 2 * 3 - 1 * 1 + 0.5
; CASE: @dot: 0xb8000040, 0x3c000042, 0.5 -> 5.5
define float @dot(i32 %a, i32 %b, float %c) {
  %r = call float @llvm.amdgcn.dot4.f32.fp8.bf8(i32 %a, i32 %b, float %c)
  ret float %r
}

; Lane n gives the address of element 8n. Lanes 0 and 9 are checked.
; CASE: @transpose: i16[0*256], i16[iota*256]; grid 32 -> void; at %out i16[0,8,16,24,32,40,48,56]; at %out+144 i16[65,73,81,89,97,105,113,121]
define amdgpu_kernel void @transpose(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) "amdgpu-flat-work-group-size"="32,32" {
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr <8 x i16>, ptr addrspace(1) %in, i32 %item
  %r = call <8 x i16> @llvm.amdgcn.global.load.tr.b128(ptr addrspace(1) %from)
  %to = getelementptr <8 x i16>, ptr addrspace(1) %out, i32 %item
  store <8 x i16> %r, ptr addrspace(1) %to
  ret void
}

; A[13][30] = -2 and B[30][2] = 3 give D[13][2]. The places are from AMD's matrix instruction calculator.
; CASE: @sparse: [0*29,0x0e000000,0*2], [<0,0>*18,<0,0x03000000>,<0,0>*13], [0*29,0xe000,0*2] -> [<0,0,0,0,0,0,0,0>*18,<0,0,0,0,0,-6,0,0>,<0,0,0,0,0,0,0,0>*13]
define <8 x i32> @sparse(i32 %a, <2 x i32> %b, i16 %indices) {
  %r = call <8 x i32> @llvm.amdgcn.swmmac.i32.16x16x32.iu4(i1 true, i32 %a, i1 false, <2 x i32> %b, <8 x i32> zeroinitializer, i16 %indices, i1 false)
  ret <8 x i32> %r
}

define <8 x half> @halves(<8 x half> %a, <8 x half> %b, <8 x half> %c) {
  %r = call <8 x half> @llvm.amdgcn.wmma.f16.16x16x16.f16(<8 x half> %a, <8 x half> %b, <8 x half> %c, i1 false)
  ret <8 x half> %r
}
