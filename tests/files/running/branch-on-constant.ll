; Inputs are steered to the constant, so the wrong arm is reached.
; RUN: llc -mcpu=gfx1100 %s -o right.s && sed 's/v_mul_lo_u32/v_add_nc_u32/' right.s > wrong.s && not cmp -s right.s wrong.s
; RUN: for name in right wrong; do llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx1100 -filetype=obj $name.s -o $name.o; done
; RUN: minigcn-run --compare --code right.o %s
; RUN: minigcn-run --compare --code wrong.o %s && status=0 || status=$?; test $status = 1
target triple = "amdgcn-amd-amdhsa"

define void @f(ptr addrspace(1) %out, i32 %x, i32 %y) {
entry:
  store i32 %y, ptr addrspace(1) %out
  %is = icmp eq i32 %x, 123456789
  br i1 %is, label %rare, label %done
rare:
  %square = mul i32 %y, %y
  %next = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i32 %square, ptr addrspace(1) %next
  br label %done
done:
  ret void
}
