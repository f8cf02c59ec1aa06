; llvm.amdgcn.endpgm ends the wave, even from inside a callee.
; RUN: for cpu in gfx1100 gfx900 gfx942; do for o in -O0 -O2; do \
; RUN:   minigcn-run -mcpu=$cpu $o -verify-machineinstrs --cases %s || exit 1; \
; RUN: done; done

define void @end_if(i1 %stop) noinline {
  br i1 %stop, label %end, label %return
end:
  call void @llvm.amdgcn.endpgm()
  unreachable
return:
  ret void
}

; CASE: @f: [0], 1; grid 1 -> [1]
; CASE: @f: [0], 0; grid 1 -> [2]
define amdgpu_kernel void @f(ptr addrspace(1) %out, i1 %stop) {
  store volatile i32 1, ptr addrspace(1) %out
  call void @end_if(i1 %stop)
  store volatile i32 2, ptr addrspace(1) %out
  ret void
}
