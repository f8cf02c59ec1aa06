; On gfx942 bit 0 of a buffer intrinsic's cache policy is sc0, bit 1 is nt and bit 4 is sc1 (LLVM's
; IntrinsicsAMDGPU.td; llc 22). sc1 is what makes an access coherent across the device or the system.
; RUN: minigcn -mcpu=gfx942 %s | FileCheck %s
; CHECK: buffer_load_dword {{.*}} sc0 sc1
; CHECK: buffer_store_dword {{.*}} sc1
target triple = "amdgcn-amd-amdhsa"

define void @f(ptr addrspace(8) inreg %b, i32 %at) {
  %v = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %b, i32 %at, i32 0, i32 17)
  call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %v, ptr addrspace(8) %b, i32 %at, i32 64, i32 16)
  ret void
}

; A bit that means nothing is refused where it stands.
; RUN: not minigcn -mcpu=gfx90a %s 2>&1 | grep ':[0-9]*:[0-9]*: error: unsupported: the scc bit of the cache policy'
; RUN: sed 's/i32 17)/i32 32)/' %s | not minigcn 2>&1 | grep ':[0-9]*:[0-9]*: error: unsupported: bit 5 of the cache policy'
