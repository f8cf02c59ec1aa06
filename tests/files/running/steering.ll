; Inputs are solved for through arithmetic, memory, calls, switches and selects, so every block runs.
; RUN: minigcn-run --compare %s | grep '^100 % of'
; RUN: %S/inputs/mutate.sh %s 's/0x1e240/0x1e241/' 'wrong value: @chosen'
target triple = "amdgcn-amd-amdhsa"

declare hidden i32 @ask()

define internal i1 @is_key(i32 %x) noinline {
  %scaled = mul i32 %x, 7919
  %mixed = xor i32 %scaled, 305419896
  %is = icmp eq i32 %mixed, 42424242
  ret i1 %is
}

define i32 @nested(ptr addrspace(1) %p, i32 %x, float %y) {
entry:
  %slot = alloca i32, addrspace(5)
  store i32 %x, ptr addrspace(5) %slot
  %again = load i32, ptr addrspace(5) %slot
  %is.key = call i1 @is_key(i32 %again)
  br i1 %is.key, label %memory, label %done
memory:
  %word = load i64, ptr addrspace(1) %p
  %high = lshr i64 %word, 20
  switch i64 %high, label %done [ i64 987654, label %float
                                  i64 192837, label %outside ]
float:
  %half = fmul float %y, 0.5
  %is.odd = fcmp oeq float %half, 1234.5
  br i1 %is.odd, label %last, label %done
outside:
  %answer = call i32 @ask()
  %is.answer = icmp eq i32 %answer, -77777
  br i1 %is.answer, label %other, label %done
last:
  ret i32 1
other:
  ret i32 2
done:
  ret i32 0
}

define i32 @chosen(i32 %x, i32 %y) {
  %sum = add i32 %x, %y
  %is = icmp eq i32 %sum, 55555555
  %r = select i1 %is, i32 123456, i32 %y
  ret i32 %r
}

define amdgpu_kernel void @far(ptr addrspace(1) %out) {
entry:
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.y()
  %is.item = icmp eq i32 %item, 200
  %is.group = icmp eq i32 %group, 4321
  %both = and i1 %is.item, %is.group
  br i1 %both, label %rare, label %done
rare:
  store i32 1, ptr addrspace(1) %out
  br label %done
done:
  ret void
}
