; llc 22 forms a `v_dot4_u32_u8` that has no readlane, and adds 0xd59, which is in no operand of the program.
; CASE: 6; exec 1 -> 72
target triple = "amdgcn-amd-amdhsa"

define i16 @f(i8 %byte) {
  %x = zext i8 %byte to i16
  %square = mul i16 %x, %x
  %first = call i16 @llvm.amdgcn.readlane(i16 %square, i32 0)
  %sum = add i16 %first, %square
  ret i16 %sum
}
