; An MFMA ignores exec. However short its side of a branch is, the wave must skip it when no lane goes there.
; RUN: minigcn -mcpu=gfx942 %s | FileCheck %s
; RUN: minigcn-run -mcpu=gfx942 --cases %s
target triple = "amdgcn-amd-amdhsa"

; CHECK: s_cbranch_execz
; CHECK: v_mfma
; CASE: i32[5*256], 64; group 64 -> void; at %sums i32[21*256]
; CASE: i32[5*256], 0; group 64 -> void; at %sums i32[5*256]
define amdgpu_kernel void @f(ptr addrspace(1) %sums, i32 %count) {
entry:
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %place = getelementptr <4 x i32>, ptr addrspace(1) %sums, i32 %item
  %old = load <4 x i32>, ptr addrspace(1) %place
  %is_wanted = icmp ult i32 %item, %count
  br i1 %is_wanted, label %add, label %done
add:
  %sum = call <4 x i32> @llvm.amdgcn.mfma.i32.4x4x4i8(i32 33686018, i32 33686018, <4 x i32> %old, i32 0, i32 0, i32 0)
  br label %done
done:
  %new = phi <4 x i32> [ %old, %entry ], [ %sum, %add ]
  store <4 x i32> %new, ptr addrspace(1) %place
  ret void
}
