; fault: f+0x1c: ds_store_b128 v11, v[0:3]: reads v0 with no wait on lgkmcnt for f+0x4: ds_load_b128 v[0:3], v11
; found by: minigcn-fuzz --seed 4 --count 1 --plant=missing-wait
; reproduce with: minigcn-run --cases --plant missing-wait -max-sgprs=48 findings/seed-4.ll
; CASE:; group 1; seed 2521714903; open -> void; nothing else
@g1 = internal addrspace(3) global [96 x [16 x i32]] poison, align 16

define amdgpu_kernel void @f() {
0:
  %1 = addrspacecast ptr addrspace(3) @g1 to ptr
  call void @llvm.memmove(ptr align 16 %1, ptr align 16 %1, i32 44, i1 false)
  ret void
}
