; The planted bug needs only a 64-bit scalar add, so the recursion, the other kernel, the LDS, the external call,
; the modes, the budgets and the module's flag all go.
; RUN: minigcn-fuzz --reduce %s --plant=lost-carry | grep -v '^;' > reduced.ll
; RUN: grep 'add i64' reduced.ll && grep -c '^define' reduced.ll | grep -x 1
; RUN: not grep -E 'weak|declare|addrspace.3.|denormal|amdgpu-|module.flags|call ' reduced.ll
target triple = "amdgcn-amd-amdhsa"

@dynamic = external addrspace(3) global [0 x i32]

declare void @outside(i32) #0

define weak void @count_down(i32 %n) #0 {
entry:
  store i32 0, ptr addrspace(3) @dynamic
  %left = and i32 %n, 3
  %done = icmp eq i32 %left, 0
  br i1 %done, label %end, label %again
again:
  %next = add i32 %left, -1
  call void @count_down(i32 %next)
  br label %end
end:
  ret void
}

define amdgpu_kernel void @sibling() #0 {
  call void @count_down(i32 1)
  ret void
}

define amdgpu_kernel void @f(ptr addrspace(1) inreg %out, i64 %a, i64 %b) #0 {
  call void @count_down(i32 2)
  call void @outside(i32 7)
  %sum = add i64 %a, %b
  store i64 %sum, ptr addrspace(1) %out
  ret void
}

attributes #0 = { "denormal-fp-math"="preserve-sign,ieee" "amdgpu-ieee"="false" "amdgpu-waves-per-eu"="4" "amdgpu-num-vgpr"="64" }

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"amdhsa_code_object_version", i32 400}
