; A failed assert prints to standard error and traps. Its message comes before the fault's, even with --quiet.
; RUN: cat %s %S/inputs/client.ll > k.ll
; RUN: minigcn-run k.ll 5 2>&1 | count 0
; RUN: not minigcn-run --quiet k.ll -2 2>&1 > out | FileCheck %s && count 0 < out
; RUN: not minigcn-run --only=simulator k.ll -2 2>&1 | FileCheck %s
; RUN: minigcn-run --compare --function check k.ll
; CHECK:      {{^}}-2 is negative{{$}}
; CHECK-NEXT: fault: @check: {{.*}}trap
target triple = "amdgcn-amd-amdhsa"

@format = internal addrspace(4) constant [16 x i8] c"%d is negative\0A\00"

define amdgpu_kernel void @check(i32 %n) "amdgpu-flat-work-group-size"="1,1" {
entry:
  %holds = icmp sge i32 %n, 0
  br i1 %holds, label %done, label %fail
fail:
  %word = zext i32 %n to i64
  %0 = call i64 @__ockl_printf_begin(i64 1)
  %1 = call i64 @__ockl_printf_append_string_n(i64 %0, ptr addrspacecast (ptr addrspace(4) @format to ptr), i64 16, i32 0)
  %2 = call i64 @__ockl_printf_append_args(i64 %1, i32 1, i64 %word, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i32 1)
  call void @llvm.trap()
  unreachable
done:
  ret void
}
