; A kernel: y[i] += a * x[i]. Its arguments come by scalar loads, each lane works out its own address, and an
; s_waitcnt stands between each load and the first use of its result.
;
; CASE: f32[10,20,30,40], f32[1,2,3,4], 0.5 -> f32[10.5,21,31.5,42]
define amdgpu_kernel void @saxpy(ptr addrspace(1) %y, ptr addrspace(1) %x, float %a) {
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %x.i = getelementptr inbounds float, ptr addrspace(1) %x, i32 %i
  %y.i = getelementptr inbounds float, ptr addrspace(1) %y, i32 %i
  %x.value = load float, ptr addrspace(1) %x.i
  %y.value = load float, ptr addrspace(1) %y.i
  %result = call float @llvm.fma.f32(float %a, float %x.value, float %y.value)
  store float %result, ptr addrspace(1) %y.i
  ret void
}
