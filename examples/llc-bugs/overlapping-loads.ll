; llc 22 takes the word at offset 4 for the one at offset 6: its last `v_add3_u32` adds what `global_load_b32` gave.
; CASE: i16[0,0,0,1,1,0], 0 -> 393218
target triple = "amdgcn-amd-amdhsa"

define i32 @f(ptr addrspace(1) %in, ptr addrspace(1) %base) {
  %at2 = getelementptr i8, ptr addrspace(1) %in, i32 2
  %pair = load <2 x float>, ptr addrspace(1) %at2, align 1
  %at4 = getelementptr i8, ptr addrspace(1) %in, i32 4
  %index = load i32, ptr addrspace(1) %at4, align 4
  %wide = zext i32 %index to i64
  %element = getelementptr float, ptr addrspace(1) %base, i64 %wide
  %address = ptrtoint ptr addrspace(1) %element to i32
  %at6 = getelementptr i8, ptr addrspace(1) %in, i32 6
  %single = load float, ptr addrspace(1) %at6, align 2
  %words = bitcast <2 x float> %pair to <2 x i32>
  %sum = call i32 @llvm.vector.reduce.add(<2 x i32> %words)
  %word = bitcast float %single to i32
  %more = add i32 %sum, %word
  %all = add i32 %more, %address
  ret i32 %all
}
