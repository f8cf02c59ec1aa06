; IR as a simple front end writes it: variables in memory, flat pointers, and a loop tested at its top. See
; what is left of that with -stop-after=prepare, and compare the code with that of -O0.
;
; CASE: [1,2,3,4] -> [10,2,3,4]
define amdgpu_kernel void @sum_of_four(ptr %words) {
entry:
  %sum = alloca i32, addrspace(5)
  %i = alloca i32, addrspace(5)
  store i32 0, ptr addrspace(5) %sum
  store i32 0, ptr addrspace(5) %i
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %is_first = icmp eq i32 %id, 0
  br i1 %is_first, label %test, label %done
test:
  %index = load i32, ptr addrspace(5) %i
  %more = icmp slt i32 %index, 4
  br i1 %more, label %body, label %write
body:
  %address = getelementptr inbounds i32, ptr %words, i32 %index
  %word = load i32, ptr %address
  %old = load i32, ptr addrspace(5) %sum
  %new = add i32 %old, %word
  store i32 %new, ptr addrspace(5) %sum
  %next = add i32 %index, 1
  store i32 %next, ptr addrspace(5) %i
  br label %test
write:
  %total = load i32, ptr addrspace(5) %sum
  store i32 %total, ptr %words
  br label %done
done:
  ret void
}
