; The scalar offset of a four-dword buffer load (offen) is uniform but computed on the VALU.
; The first list in a case is the buffer.
; CASE: [0x3f800000,0x40000000,0x40400000,0x40800000,0x40a00000,0x40c00000,0x40e00000,0x41000000], 0x3f800000, [4,0,8] -> [<0x40400000,0x40800000,0x40a00000,0x40c00000>,<0x40000000,0x40400000,0x40800000,0x40a00000>,<0x40800000,0x40a00000,0x40c00000,0x40e00000>]
; CASE: [0x3f800000,0x40000000,0x40400000,0x40800000,0x40a00000,0x40c00000,0x40e00000,0x41000000], 0x40000000, [4,0,8] -> [<0x40800000,0x40a00000,0x40c00000,0x40e00000>,<0x40400000,0x40800000,0x40a00000,0x40c00000>,<0x40a00000,0x40c00000,0x40e00000,0x41000000>]
target triple = "amdgcn-amd-amdpal"

define amdgpu_ps <4 x float> @f(ptr addrspace(1) inreg %buf, float inreg %sel, i32 %offset) {
  %k = fptoui float %sel to i32
  %soffset = shl i32 %k, 2
  %addr = ptrtoint ptr addrspace(1) %buf to i64
  %lo = trunc i64 %addr to i32
  %top = lshr i64 %addr, 32
  %hi = trunc i64 %top to i32
  ; Word 2 is the record count, word 3 selects 32-bit float elements as GFX9 numbers its formats.
  %d0 = insertelement <4 x i32> <i32 0, i32 0, i32 32, i32 163756>, i32 %lo, i32 0
  %desc = insertelement <4 x i32> %d0, i32 %hi, i32 1
  %r = call <4 x float> @llvm.amdgcn.raw.buffer.load.v4f32(<4 x i32> %desc, i32 %offset, i32 %soffset, i32 0)
  ret <4 x float> %r
}

declare <4 x float> @llvm.amdgcn.raw.buffer.load.v4f32(<4 x i32>, i32, i32, i32)
