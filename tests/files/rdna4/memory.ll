; Cache policies, offsets and atomics.
; RUN: minigcn -mcpu=gfx1201 -verify-machineinstrs %s -o out.s
; RUN: FileCheck %s < out.s
; RUN: llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx1201 -filetype=obj out.s -o out.o
; RUN: minigcn -mcpu=gfx1201 -O0 -verify-machineinstrs %s -o slow.s
target triple = "amdgcn-amd-amdhsa"

; A scalar offset is never a constant.
; CHECK-LABEL: {{^}}policies:
; CHECK: buffer_load_b32 {{.*}}null offset:100000 th:TH_LOAD_NT_RT scope:SCOPE_DEV
; CHECK: buffer_store_b32 {{.*}}s{{[0-9]+}} th:TH_STORE_NT_WB scope:SCOPE_SE
; CHECK: buffer_atomic_cond_sub_u32 {{.*}}th:TH_ATOMIC_CASCADE_NT scope:SCOPE_SYS
define void @policies(ptr addrspace(8) inreg %buffer) {
  %x = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 100000, i32 0, i32 20)
  call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %x, ptr addrspace(8) %buffer, i32 0, i32 4, i32 15)
  call i32 @llvm.amdgcn.raw.ptr.buffer.atomic.cond.sub.u32.i32(i32 %x, ptr addrspace(8) %buffer, i32 0, i32 0, i32 30)
  ret void
}

; The scalar cache has only the hints below 4.
; CHECK-LABEL: {{^}}scalar_policies:
; CHECK-DAG: s_buffer_load_u8 {{.*}}th:TH_LOAD_HT
; CHECK-DAG: {{[[:space:]]}}buffer_load_b32 {{.*}}th:TH_LOAD_NT_RT
define i32 @scalar_policies(<4 x i32> inreg %buffer) {
  %byte = call i8 @llvm.amdgcn.s.buffer.load.i8(<4 x i32> %buffer, i32 1, i32 2)
  %word = call i32 @llvm.amdgcn.s.buffer.load.i32(<4 x i32> %buffer, i32 4, i32 4)
  %wide = zext i8 %byte to i32
  %r = add i32 %wide, %word
  ret i32 %r
}

; CHECK-LABEL: {{^}}negative_offsets:
; CHECK: scratch_load_b32 {{.*}}offset:-8
; CHECK: flat_store_b32 {{.*}}offset:-100000
define void @negative_offsets(ptr addrspace(5) %private, ptr %flat) {
  %from = getelementptr i8, ptr addrspace(5) %private, i32 -8
  %to = getelementptr inbounds i8, ptr %flat, i64 -100000
  %x = load i32, ptr addrspace(5) %from
  store i32 %x, ptr %to
  ret void
}

; CHECK-LABEL: {{^}}atomics:
; CHECK: global_atomic_sub_clamp_u32
; CHECK: ds_cond_sub_u32
; CHECK: global_atomic_pk_add_bf16
; CHECK-NOT: cmpswap
; CHECK: s_setpc_b64
define void @atomics(ptr addrspace(1) %global, ptr addrspace(3) %lds, i32 %n, <2 x bfloat> %pair) {
  atomicrmw usub_sat ptr addrspace(1) %global, i32 %n syncscope("agent") monotonic
  atomicrmw usub_cond ptr addrspace(3) %lds, i32 %n monotonic
  atomicrmw fadd ptr addrspace(1) %global, <2 x bfloat> %pair syncscope("agent") monotonic
  ret void
}
