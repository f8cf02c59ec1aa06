; llc 22 stops with "Cannot select".
; CASE: [5], 7; exec 1 -> 5; at %pointer i32[0]
target triple = "amdgcn-amd-amdhsa"

define i32 @f(ptr %pointer, i32 %amount) {
  %old = atomicrmw usub_sat ptr %pointer, i32 %amount acq_rel, !amdgpu.no.fine.grained.memory !0, !amdgpu.no.remote.memory !0
  ret i32 %old
}

!0 = !{}
