; At -O0, llc 22 moves each word to `v_perm_b32` with a `v_mov_b16`, which leaves its high half behind.
; CASE: 0x0102030405060708 -> 0x0807060504030201
target triple = "amdgcn-amd-amdhsa"

define i64 @f(i64 %x) {
  %swapped = call i64 @llvm.bswap(i64 %x)
  ret i64 %swapped
}
