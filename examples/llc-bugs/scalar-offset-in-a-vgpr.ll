; llc 22 leaves the VGPR in the soffset operand, and stops with "Operand has incorrect register class".
; It takes amdgpu_gfx: a C function on HSA gets its waterfall loop.
; CASE: [0,4] -> 0.0
target triple = "amdgcn-amd-amdpal"

define amdgpu_gfx float @f(i32 %offset) {
  %loaded = call float @llvm.amdgcn.struct.buffer.load.format(<4 x i32> zeroinitializer, i32 1, i32 0, i32 %offset, i32 0)
  ret float %loaded
}
