; The elements lie six bytes apart in memory. llc 22 stores them four apart, with one `global_store_b128`.
; CASE: i16[9*12]; exec 1 -> void; at %out i16[2,0,0,2,0,0,2,0,0,2,0,0]
target triple = "amdgcn-amd-amdhsa"

define void @f(ptr addrspace(1) %out) {
  store <4 x i48> splat (i48 2), ptr addrspace(1) %out, align 16
  ret void
}
