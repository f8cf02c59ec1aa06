; Loads from global memory and buffers straight into LDS, which gfx900 and gfx942 have. Our code and llc's agree
; with the IR, and our assembler reads our text.
; RUN: for cpu in gfx900 gfx942; do \
; RUN:   minigcn-run -mcpu=$cpu -O0 -verify-machineinstrs --cases %s && \
; RUN:   minigcn-run -mcpu=$cpu -verify-machineinstrs --compare %s && \
; RUN:   minigcn -mcpu=$cpu -stop-after=isel %s | minigcn -x mir -verify-machineinstrs - > $cpu.s && \
; RUN:   llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=$cpu -filetype=null $cpu.s && \
; RUN:   minigcn -mcpu=$cpu -filetype=obj $cpu.s -o own.o && minigcn-run --cases --code own.o %s && \
; RUN:   llc -mcpu=$cpu -filetype=obj %s -o llc.o && minigcn-run --cases --code llc.o %s || exit 1; \
; RUN: done
; RUN: FileCheck %s < gfx942.s
; RUN: not minigcn -mcpu=gfx1100 %s 2>&1 | FileCheck %s --check-prefix=GFX11
; GFX11: unsupported: gfx1100 cannot load 4 bytes straight into LDS
;
; The simulator misses the wait if it is taken out.
; RUN: grep -v 's_waitcnt vmcnt(0)$' gfx942.s | minigcn -mcpu=gfx942 -x assembler -filetype=obj - -o hasty.o
; RUN: not minigcn-run --cases --code hasty.o %s 2>&1 | FileCheck %s --check-prefix=HASTY
; HASTY-DAG: uses LDS with no wait on vmcnt
; HASTY-DAG: stored with no wait on vmcnt before the barrier
target triple = "amdgcn-amd-amdhsa"

@tile = internal addrspace(3) global [1024 x i32] poison, align 16

; The constant moves both the source and the place.
; CHECK-LABEL: {{^}}words:
; CHECK:       global_load_lds_dword {{.*}} offset:4 sc0
; CHECK:       s_waitcnt vmcnt(0)
; CHECK:       ds_read_b32
; CASE: @words: [0,0,0,0], [1,2,3,4,5] -> [2,3,4,5]
define amdgpu_kernel void @words(ptr addrspace(1) %out, ptr addrspace(1) %in) "amdgpu-flat-work-group-size"="1,64" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %id
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %from, ptr addrspace(3) @tile, i32 4, i32 4, i32 1)
  %own = getelementptr [1 x i32], ptr addrspace(3) @tile, i32 %id, i32 1
  %value = load i32, ptr addrspace(3) %own
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %value, ptr addrspace(1) %to
  ret void
}

; A byte becomes a word, and one that is out of range a zero.
; CASE: @bytes: [9,9,9,9], [0x04830201] -> [1,2,131,0]
define amdgpu_kernel void @bytes(ptr addrspace(1) %out, ptr addrspace(1) %in) "amdgpu-flat-work-group-size"="1,64" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %buffer = call ptr addrspace(7) @llvm.amdgcn.make.buffer.rsrc.p7.p1(ptr addrspace(1) %in, i16 0, i64 3, i32 159744)
  %from = getelementptr i8, ptr addrspace(7) %buffer, i32 %id
  call void @llvm.amdgcn.load.to.lds.p7(ptr addrspace(7) %from, ptr addrspace(3) @tile, i32 1, i32 0, i32 0)
  %own = getelementptr i32, ptr addrspace(3) @tile, i32 %id
  %value = load i32, ptr addrspace(3) %own
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %value, ptr addrspace(1) %to
  ret void
}

; A release waits for the data, which another wave then reads.
; CHECK-LABEL: {{^}}exchange:
; CHECK:       buffer_load_ushort {{.*}} idxen lds
; CHECK:       s_waitcnt vmcnt(0)
; CHECK:       s_barrier
; CASE: @exchange: [0], [0x50004,0x70006]; grid 128; group 128 -> [6]
define amdgpu_kernel void @exchange(ptr addrspace(1) %out, ptr addrspace(1) %in) "amdgpu-flat-work-group-size"="128,128" {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %wave = lshr i32 %id, 6
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %in, i16 4, i64 2, i32 159744)
  %row = getelementptr [64 x i32], ptr addrspace(3) @tile, i32 %wave
  call void @llvm.amdgcn.struct.ptr.buffer.load.lds(ptr addrspace(8) %buffer, ptr addrspace(3) %row, i32 2, i32 %wave, i32 0, i32 0, i32 0, i32 0)
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %is_first = icmp eq i32 %id, 0
  br i1 %is_first, label %read, label %done
read:
  %value = load i32, ptr addrspace(3) getelementptr (i32, ptr addrspace(3) @tile, i32 70)
  store i32 %value, ptr addrspace(1) %out
  br label %done
done:
  ret void
}
