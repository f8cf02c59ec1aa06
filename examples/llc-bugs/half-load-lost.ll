; llc 22 never loads %loaded. It stores %number twice: `v_mov_b16 v2.h, v2.l`, then `global_store_b32`.
; CASE: f16[0*42], f16[1.5], 7, 0.0; exec 1 -> void; at %out+80 f16[1.5]; at %out+82 i16[7]
target triple = "amdgcn-amd-amdhsa"

define void @f(ptr addrspace(1) %out, ptr addrspace(1) inreg %in, i16 %number, half %bound) {
  %loaded = load half, ptr addrspace(1) %in, align 2
  %old = atomicrmw fminimum ptr addrspace(1) %out, half %bound syncscope("singlethread") release, align 2
  %first = getelementptr i8, ptr addrspace(1) %out, i32 80
  store half %loaded, ptr addrspace(1) %first, align 2
  %second = getelementptr i8, ptr addrspace(1) %out, i32 82
  store i16 %number, ptr addrspace(1) %second, align 2
  ret void
}
