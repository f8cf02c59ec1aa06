; llc 22 folds the field to a -1 of 64 bits, and returns 0x5f800000, which is 2^64.
; CASE: -> 0x1p32
target triple = "amdgcn-amd-amdhsa"

define float @f() {
  %field = call i32 @llvm.amdgcn.sbfe(i32 -16777216, i32 31, i32 17)
  %number = uitofp i32 %field to float
  ret float %number
}
