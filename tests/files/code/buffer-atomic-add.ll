; llvm.amdgcn.raw.buffer.atomic.add, in both spellings and both widths. Our code and llc's agree with the IR.
; RUN: minigcn %s | FileCheck %s
; RUN: minigcn -mcpu=gfx942 %s | FileCheck %s --check-prefix=GFX942
; RUN: for flags in -O0 -O2 -mattr=+wavefrontsize64 -mcpu=gfx900 -mcpu=gfx942; do \
; RUN:   minigcn-run $flags -verify-machineinstrs --compare %s && \
; RUN:   llc -mcpu=gfx1100 -O2 -filetype=obj ${flags/-O?/} %s -o llc.o && minigcn-run --compare --code llc.o %s || exit 1; \
; RUN: done
;
; The tie between the result and the data survives machine IR's text.
; RUN: minigcn -stop-after=isel %s | minigcn -x mir -verify-machineinstrs - | FileCheck %s
target triple = "amdgcn-amd-amdhsa"

; The old value replaces the data, which is needed again. The lanes from 16 on are out of range, and get 0.
; CHECK-LABEL: {{^}}used:
; CHECK:       buffer_atomic_add_u32 [[OLD:v[0-9]+]], v{{[0-9]+}}, s[{{.*}}], 0 offen glc{{$}}
; CHECK:       s_waitcnt vmcnt(0)
; CHECK:       v_xor_b32{{.*}}[[OLD]]
define amdgpu_kernel void @used(ptr addrspace(1) noalias %data, ptr addrspace(1) noalias %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = shl i32 %id, 2
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %data, i16 0, i64 64, i32 822243244)
  %old = call i32 @llvm.amdgcn.raw.ptr.buffer.atomic.add.i32(i32 %id, ptr addrspace(8) %buffer, i32 %at, i32 0, i32 0)
  %both = xor i32 %old, %id
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %both, ptr addrspace(1) %slot
  ret void
}

; All lanes add to one place. Nothing reads the old value, so none is asked for, but the cache policy stays.
; CHECK-LABEL:  {{^}}unused:
; CHECK:        buffer_atomic_add_u64 v[{{.*}}], off, s[{{.*}}], 0 offset:8 slc{{$}}
; GFX942-LABEL: {{^}}unused:
; GFX942:       buffer_atomic_add_x2 {{.*}} offset:8 nt{{$}}
define amdgpu_kernel void @unused(ptr addrspace(1) %data, i64 %amount) {
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %data, i16 0, i64 64, i32 822243244)
  %old = call i64 @llvm.amdgcn.raw.ptr.buffer.atomic.add.i64(i64 %amount, ptr addrspace(8) %buffer, i32 8, i32 0, i32 2)
  ret void
}

; A descriptor and a scalar offset that differ between lanes need a waterfall loop, which is no use of the result.
; CHECK-LABEL: {{^}}divergent:
; CHECK:       v_readfirstlane_b32
; CHECK:       buffer_atomic_add_u64 {{.*}} glc{{$}}
; CHECK:       v_readfirstlane_b32
; CHECK:       buffer_atomic_add_u32 {{.*}}, 0{{$}}
define amdgpu_kernel void @divergent(ptr addrspace(1) noalias %data, ptr addrspace(1) noalias %out, i64 %amount) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr [4 x i64], ptr addrspace(1) %data, i32 %id
  %address = ptrtoint ptr addrspace(1) %own to i64
  %pair = insertelement <2 x i64> <i64 0, i64 3531507842336948256>, i64 %address, i32 0
  %buffer = bitcast <2 x i64> %pair to <4 x i32>
  %odd = and i32 %id, 1
  %skip = shl i32 %odd, 3
  %old = call i64 @llvm.amdgcn.raw.buffer.atomic.add.i64(i64 %amount, <4 x i32> %buffer, i32 8, i32 %skip, i32 0)
  %other = call i32 @llvm.amdgcn.raw.buffer.atomic.add.i32(i32 %id, <4 x i32> %buffer, i32 0, i32 0, i32 0)
  %slot = getelementptr i64, ptr addrspace(1) %out, i32 %id
  store i64 %old, ptr addrspace(1) %slot
  ret void
}

; The scalar cache would not see the update, so the load after it is a vector load.
; CHECK-LABEL: {{^}}then_load:
; CHECK:       buffer_atomic_add_u32
; CHECK:       global_load_b32
define amdgpu_kernel void @then_load(ptr addrspace(1) %data, ptr addrspace(1) noalias %out) "amdgpu-flat-work-group-size"="1,1" {
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %data, i16 0, i64 64, i32 822243244)
  %old = call i32 @llvm.amdgcn.raw.ptr.buffer.atomic.add.i32(i32 5, ptr addrspace(8) %buffer, i32 0, i32 0, i32 0)
  %new = load i32, ptr addrspace(1) %data
  store i32 %new, ptr addrspace(1) %out
  ret void
}
