; Triton's tl.device_print("value", tl.load(x + tl.program_id(0) * 64 + tl.arange(0, 64))), before the device
; library is linked in: each of 32 work-items prints two values.
; RUN: cat %s %S/inputs/client.ll > k.ll
; RUN: for pid in 0 1; do for i in $(seq 0 63); do \
; RUN:   printf 'pid (%%d, 0, 0) idx (%%2d) value: %%d.000000\n' $pid $i $((64 * pid + i)); done; done > expected
; RUN: for options in "" -O0 -mattr=+wavefrontsize64 -mcpu=gfx900 -mcpu=gfx942 --only=simulator --only=interpreter; do \
; RUN:   minigcn-run $options k.ll 'f32[iota*128]' --grid 64 --group 32 | diff expected - || exit 1; done
; RUN: minigcn-run --quiet k.ll 'f32[iota*128]' --grid 64 --group 32 | count 0

; Code that prints another value is wrong, even where the text would not show it.
; RUN: sed 's/%%exact = fmul double %%wide, 1.0$/%%exact = fmul double %%wide, 1.000000001/' k.ll > wrong.ll
; RUN: minigcn -filetype=obj wrong.ll -o wrong.o
; RUN: not minigcn-run --code wrong.o k.ll 'f32[1*64]' --grid 32 2>&1 | FileCheck %s --check-prefix=VALUE
; RUN: not minigcn-run --compare --code wrong.o k.ll
; VALUE: wrong value: @print_values: work-item 0 of group 0: the code prints "pid (0, 0, 0) idx ( 0) value: 1.000000\0A", but the IR prints "{{.*}}" (1.000000001

; So is code that prints too little.
; RUN: sed '/^  call void @print(.*%%second/d' k.ll > short.ll && minigcn -filetype=obj short.ll -o short.o
; RUN: not minigcn-run --code short.o k.ll 'f32[1*64]' --grid 32 2>&1 | FileCheck %s --check-prefix=SHORT
; SHORT: work-item 0 of group 0: the code prints nothing more, but the IR prints "pid (0, 0, 0) idx (32)
target triple = "amdgcn-amd-amdhsa"

@format = internal addrspace(4) constant [34 x i8] c"pid (%u, %u, %u) idx (%2u)%s: %f\0A\00"
@prefix = internal addrspace(4) constant [7 x i8] c" value\00"

define internal void @print(ptr addrspace(1) %x, i32 %group, i32 %element) convergent {
  %pid = zext i32 %group to i64
  %index = zext i32 %element to i64
  %at = getelementptr [64 x float], ptr addrspace(1) %x, i64 %pid, i64 %index
  %value = load float, ptr addrspace(1) %at
  %wide = fpext float %value to double
  %exact = fmul double %wide, 1.0
  %bits = bitcast double %exact to i64
  %1 = call i64 @__ockl_printf_begin(i64 0)
  %2 = call i64 @__ockl_printf_append_string_n(i64 %1, ptr addrspacecast (ptr addrspace(4) @format to ptr), i64 34, i32 0)
  %3 = call i64 @__ockl_printf_append_args(i64 %2, i32 4, i64 %pid, i64 0, i64 0, i64 %index, i64 0, i64 0, i64 0, i32 0)
  %4 = call i64 @__ockl_printf_append_string_n(i64 %3, ptr addrspacecast (ptr addrspace(4) @prefix to ptr), i64 7, i32 0)
  %5 = call i64 @__ockl_printf_append_args(i64 %4, i32 1, i64 %bits, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i32 1)
  ret void
}

define amdgpu_kernel void @print_values(ptr addrspace(1) %x) {
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %first = call i32 @llvm.amdgcn.workitem.id.x()
  %second = add i32 %first, 32
  call void @print(ptr addrspace(1) %x, i32 %group, i32 %first)
  call void @print(ptr addrspace(1) %x, i32 %group, i32 %second)
  ret void
}
