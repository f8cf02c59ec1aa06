; The call follows v_cmpx with no vector instruction between, while its argument is still being loaded into v0.
; A hazard cure once moved v0 to itself there, which could put the old value back over the loaded one.
@out = addrspace(1) global i32 0

define internal void @keep(i32 %x) noinline {
  store i32 %x, ptr addrspace(1) @out
  ret void
}

define amdgpu_kernel void @f(ptr addrspace(1) %p) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %index = xor i32 %id, 1
  %q = getelementptr i32, ptr addrspace(1) %p, i32 %index
  %x = load i32, ptr addrspace(1) %q
  %chosen = icmp eq i32 %index, 1
  br i1 %chosen, label %then, label %end
then:
  call void @keep(i32 %x)
  br label %end
end:
  ret void
}
