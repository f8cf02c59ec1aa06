; --save replaces no input and no other output, under any name, and then writes nothing at all.
; RUN: cat %s > in.ll && ln in.ll hard && ln -s in.ll soft && minigcn -filetype=obj in.ll -o in.o && cp in.o kept.o
; RUN: minigcn-run in.ll 'i32[0*4]' 'i32[0]' --save 0=out.bin && test $(wc -c < out.bin) = 16 && cp out.bin kept.bin
; RUN: for name in ./in.ll hard soft in.o out.bin first; do \
; RUN:   not minigcn-run in.ll --code in.o 'i32[1]' i32@out.bin --save 1=first --save 0=$name; done
; RUN: cmp %s in.ll && cmp in.o kept.o && cmp out.bin kept.bin && test ! -e first
; RUN: not minigcn-run in.ll 'i32[1]' 'i32[0]' --save 0=out.bin --save 1=missing/second && cmp out.bin kept.bin
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %other) {
  store i32 7, ptr addrspace(1) %out
  ret void
}
