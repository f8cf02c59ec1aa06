; A barrier must stay even where no value depends on it, and the host gets no interrupt that the IR lacks.
; RUN: minigcn %s -o right.s
; RUN: sed '/s_barrier/d' right.s > barrier.s && sed 's/s_barrier/&\n s_sendmsg sendmsg(MSG_INTERRUPT)/' right.s > message.s
; RUN: for name in right barrier message; do llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx1100 -filetype=obj $name.s -o $name.o; done
; RUN: minigcn-run --compare --code right.o %s
; RUN: not minigcn-run --compare --code barrier.o %s 2>&1 | grep 'fewer barriers than the IR'
; RUN: not minigcn-run --compare --code message.o %s 2>&1 | grep 'interrupts the host'
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @f(ptr addrspace(1) %out, i32 %x) {
  call void @llvm.amdgcn.s.barrier()
  store i32 %x, ptr addrspace(1) %out
  ret void
}
