; Two words of a loaded tuple are no SGPR pair if the first is at an odd place.
define amdgpu_kernel void @f(ptr addrspace(1) %0, <16 x i96> %1) {
2:
  %3 = add <16 x i96> %1, %1
  store <16 x i96> %3, ptr addrspace(1) %0, align 16
  ret void
}
