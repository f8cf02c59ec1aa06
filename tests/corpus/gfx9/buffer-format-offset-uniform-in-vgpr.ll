; The descriptor of a formatted buffer load (offset) is uniform but computed on the VALU.
; The first list in a case is the buffer.
; CASE: [0x3f800000,0x40000000,0x40400000,0x40800000,0x40a00000,0x40c00000,0x40e00000,0x41000000], 0x3f800000 -> 0x40800000
; CASE: [0x3f800000,0x40000000,0x40400000,0x40800000,0x40a00000,0x40c00000,0x40e00000,0x41000000], 0x40000000 -> 0x40a00000
target triple = "amdgcn-amd-amdpal"

define amdgpu_ps float @f(ptr addrspace(1) inreg %buf, float inreg %sel) {
  %k = fptoui float %sel to i32
  %base = getelementptr float, ptr addrspace(1) %buf, i32 %k
  %addr = ptrtoint ptr addrspace(1) %base to i64
  %lo = trunc i64 %addr to i32
  %top = lshr i64 %addr, 32
  %hi = trunc i64 %top to i32
  ; Word 2 is the record count, word 3 selects 32-bit float elements as GFX9 numbers its formats.
  %d0 = insertelement <4 x i32> <i32 0, i32 0, i32 32, i32 163756>, i32 %lo, i32 0
  %desc = insertelement <4 x i32> %d0, i32 %hi, i32 1
  %r = call float @llvm.amdgcn.raw.buffer.load.format.f32(<4 x i32> %desc, i32 8, i32 0, i32 0)
  ret float %r
}

declare float @llvm.amdgcn.raw.buffer.load.format.f32(<4 x i32>, i32, i32, i32)
