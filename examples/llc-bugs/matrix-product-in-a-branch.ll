; llc 22 sinks `v_wmma` into the branch, where it reads the operands of lanes that are off and never got them.
; CASE: f16[1.0*16], [1,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0] -> void; at %out f16[16.0,?,16.0,?,16.0,?,16.0]
target triple = "amdgcn-amd-amdhsa"

define void @f(ptr addrspace(1) %out, i1 %stores) {
  %product = call <16 x half> @llvm.amdgcn.wmma.f16.16x16x16.f16(<16 x half> splat (half 1.0), <16 x half> splat (half 1.0), <16 x half> zeroinitializer, i1 false)
  br i1 %stores, label %store, label %done
store:
  store <16 x half> %product, ptr addrspace(1) %out
  br label %done
done:
  ret void
}
