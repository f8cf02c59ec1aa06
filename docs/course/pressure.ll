; Reverses ten words. The accesses are volatile, so all ten values are live at once.
; CASE: [1,2,3,4,5,6,7,8,9,10]; grid 1 -> [10,9,8,7,6,5,4,3,2,1]
define amdgpu_kernel void @reverse(ptr addrspace(1) %words) {
  %p1 = getelementptr i32, ptr addrspace(1) %words, i32 1
  %p2 = getelementptr i32, ptr addrspace(1) %words, i32 2
  %p3 = getelementptr i32, ptr addrspace(1) %words, i32 3
  %p4 = getelementptr i32, ptr addrspace(1) %words, i32 4
  %p5 = getelementptr i32, ptr addrspace(1) %words, i32 5
  %p6 = getelementptr i32, ptr addrspace(1) %words, i32 6
  %p7 = getelementptr i32, ptr addrspace(1) %words, i32 7
  %p8 = getelementptr i32, ptr addrspace(1) %words, i32 8
  %p9 = getelementptr i32, ptr addrspace(1) %words, i32 9
  %v0 = load volatile i32, ptr addrspace(1) %words
  %v1 = load volatile i32, ptr addrspace(1) %p1
  %v2 = load volatile i32, ptr addrspace(1) %p2
  %v3 = load volatile i32, ptr addrspace(1) %p3
  %v4 = load volatile i32, ptr addrspace(1) %p4
  %v5 = load volatile i32, ptr addrspace(1) %p5
  %v6 = load volatile i32, ptr addrspace(1) %p6
  %v7 = load volatile i32, ptr addrspace(1) %p7
  %v8 = load volatile i32, ptr addrspace(1) %p8
  %v9 = load volatile i32, ptr addrspace(1) %p9
  store volatile i32 %v9, ptr addrspace(1) %words
  store volatile i32 %v8, ptr addrspace(1) %p1
  store volatile i32 %v7, ptr addrspace(1) %p2
  store volatile i32 %v6, ptr addrspace(1) %p3
  store volatile i32 %v5, ptr addrspace(1) %p4
  store volatile i32 %v4, ptr addrspace(1) %p5
  store volatile i32 %v3, ptr addrspace(1) %p6
  store volatile i32 %v2, ptr addrspace(1) %p7
  store volatile i32 %v1, ptr addrspace(1) %p8
  store volatile i32 %v0, ptr addrspace(1) %p9
  ret void
}
