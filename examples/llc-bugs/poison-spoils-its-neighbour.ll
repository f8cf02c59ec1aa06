; llc 22 joins the two stores into a `global_store_b16` of the conversion, whose high byte is not 0 if it overflows.
; CASE: i8[9,9], -15.0; exec 1 -> void; at %out i8[?,0]
target triple = "amdgcn-amd-amdhsa"

define void @f(ptr addrspace(1) %out, float %x) {
  %byte = fptoui float %x to i8
  store i8 %byte, ptr addrspace(1) %out
  %next = getelementptr i8, ptr addrspace(1) %out, i32 1
  store i8 0, ptr addrspace(1) %next
  ret void
}
