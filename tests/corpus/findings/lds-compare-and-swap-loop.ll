; GFX9 has other compare-and-swap instructions for LDS, with their operands the other way round.
; CASE:; group 1; seed 1113243256; open -> void; nothing else
@g0 = internal addrspace(3) global [96 x [16 x i32]] poison, align 16

define amdgpu_kernel void @f() {
0:
  %1 = atomicrmw nand ptr addrspace(3) @g0, i32 0 syncscope("workgroup") release, align 4
  ret void
}
