; Limits on registers and waves hold just the same when the compile is stopped and resumed.
; RUN: minigcn %s -o whole.s && minigcn -stop-after=isel %s -o stored.mir && minigcn stored.mir | diff - whole.s
; RUN: grep vgprBudget stored.mir && grep 'maxWaves: 8' stored.mir
; RUN: grep 'amdhsa_next_free_vgpr 176$' whole.s
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out) "amdgpu-waves-per-eu"="8,8" "amdgpu-num-vgpr"="192"
                                                     "amdgpu-flat-work-group-size"="1,64" {
  store i32 1, ptr addrspace(1) %out
  ret void
}
