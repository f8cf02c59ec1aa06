; llc 22 gives each element of this argument one 32-bit register, so their high bits are lost.
; CASE: u8[0*16], <0x100000002,0>; exec 1 -> void; at %out u8[2,0,0,0,1,0,0,0]
target triple = "amdgcn-amd-amdhsa"

define void @f(ptr addrspace(1) %out, <2 x i57> %vector) {
  store <2 x i57> %vector, ptr addrspace(1) %out, align 16
  ret void
}
