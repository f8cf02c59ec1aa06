; Format 59 has two 32-bit channels, which are floats whatever its scaling says. Halves are widened on the way, and no
; document gives a NaN's payload after that, so the interpreter must leave it open.
; RUN: minigcn-run -mcpu=gfx950 --compare %s
define void @store(ptr addrspace(8) %buffer, half %x) {
  %pair = insertelement <2 x half> <half 0xH7C10, half poison>, half %x, i32 1
  call void @llvm.amdgcn.raw.ptr.tbuffer.store(<2 x half> %pair, ptr addrspace(8) %buffer, i32 0, i32 0, i32 59, i32 0)
  ret void
}
