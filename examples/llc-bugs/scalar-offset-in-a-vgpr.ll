; llc 22 leaves the VGPR in the soffset operand, and stops with "Operand has incorrect register class".
; CASE: [0,4] -> void
target triple = "amdgcn-amd-amdhsa"

define void @f(i32 %offset) {
  call void @llvm.amdgcn.raw.buffer.store(i32 0, <4 x i32> zeroinitializer, i32 0, i32 %offset, i32 0)
  ret void
}
