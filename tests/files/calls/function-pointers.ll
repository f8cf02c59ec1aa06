; Calls through pointers that are chosen, loaded from a table, kept in memory and compared.
; RUN: %S/inputs/everywhere.sh %s llc
; RUN: minigcn-run --compare %s
; CASE: @chosen: [0,1,0,1], [10,10,7,7] -> [20,100,14,49]
; CASE: @chosen: [1,_,1], 3 -> [9,_,9]
; CASE: @from_table: [0,1,2,1], 5 -> [10,25,-5,25]
; CASE: @through_memory: [0,0], 6 -> 36
; CASE: @compared: [0,1,2] -> [0,1,0]
; CASE: @kernel: [9,9,9,9] -> [100,1,102,3]
target triple = "amdgcn-amd-amdhsa"

@table = addrspace(4) constant [3 x ptr addrspace(1)] [
  ptr addrspace(1) addrspacecast (ptr @twice to ptr addrspace(1)),
  ptr addrspace(1) addrspacecast (ptr @square to ptr addrspace(1)),
  ptr addrspace(1) addrspacecast (ptr @negate to ptr addrspace(1))]
@shared = internal addrspace(3) global [64 x i32] poison

define internal i32 @twice(i32 %x) {
  %r = shl i32 %x, 1
  ret i32 %r
}

define linkonce_odr hidden i32 @square(i32 %x) {
  %r = mul i32 %x, %x
  ret i32 %r
}

define i32 @negate(i32 %x) {
  %r = sub i32 0, %x
  ret i32 %r
}

define i32 @chosen(i32 %which, i32 %x) {
  %first = icmp eq i32 %which, 0
  %callee = select i1 %first, ptr @twice, ptr @square
  %r = call i32 %callee(i32 %x)
  ret i32 %r
}

define internal ptr @entry(i32 %index) {
  %wrapped = urem i32 %index, 3
  %at = getelementptr ptr addrspace(1), ptr addrspace(4) @table, i32 %wrapped
  %entry = load ptr addrspace(1), ptr addrspace(4) %at
  %callee = addrspacecast ptr addrspace(1) %entry to ptr
  ret ptr %callee
}

define i32 @from_table(i32 %index, i32 %x) {
  %callee = call ptr @entry(i32 %index)
  %global = addrspacecast ptr %callee to ptr addrspace(1)
  %r = call addrspace(1) i32 %global(i32 %x)
  ret i32 %r
}

define i32 @through_memory(ptr addrspace(1) inreg %slot, i32 %x) {
  store volatile ptr @square, ptr addrspace(1) %slot
  %callee = load volatile ptr, ptr addrspace(1) %slot
  %r = call i32 %callee(i32 %x)
  ret i32 %r
}

define i32 @compared(i32 %index) {
  %callee = call ptr @entry(i32 %index)
  %same = icmp eq ptr %callee, @square
  %r = zext i1 %same to i32
  ret i32 %r
}

; The kernel names neither the work-item's id nor the variable in LDS on the way to these two.
define internal i32 @own_id(i16 inreg %unused) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  ret i32 %id
}

define internal i32 @by_lds(i16 inreg %short) {
  %base = zext i16 %short to i32
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(3) @shared, i32 %id
  %sum = add i32 %id, %base
  store volatile i32 %sum, ptr addrspace(3) %at
  %r = load volatile i32, ptr addrspace(3) %at
  ret i32 %r
}

define amdgpu_kernel void @kernel(ptr addrspace(1) %out) "amdgpu-flat-work-group-size"="1,32" {
  %lane = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %odd = trunc i32 %lane to i1
  %callee = select i1 %odd, ptr @own_id, ptr @by_lds
  %r = call i32 %callee(i16 inreg 100)
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %r, ptr addrspace(1) %at
  ret void
}
