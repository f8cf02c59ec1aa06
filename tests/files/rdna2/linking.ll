; Our code calls llc's, and llc's calls ours, with arguments on the stack and the work-item ids packed for the callee.
; RUN: sed '/^define.*@callee/,/^}/c declare hidden i32 @callee([40 x i32])' %s > caller.ll
; RUN: sed '/^define.*@caller/,/^}/d' %s > callee.ll
; RUN: for wave in 32 64; do \
; RUN:   flags="-mcpu=gfx1030 -mattr=+wavefrontsize$wave,+enable-flat-scratch -filetype=obj"; \
; RUN:   for pair in "minigcn llc" "llc minigcn"; do set -- $pair; \
; RUN:     $1 $flags caller.ll -o caller.o && $2 $flags callee.ll -o callee.o && \
; RUN:     ld.lld -shared caller.o callee.o -o both.hsaco && minigcn-run --cases --code both.hsaco %s || exit 1; \
; RUN:   done; \
; RUN: done
target triple = "amdgcn-amd-amdhsa"

define hidden i32 @callee([40 x i32] %values) noinline {
  %first = extractvalue [40 x i32] %values, 0
  %last = extractvalue [40 x i32] %values, 39
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %product = mul i32 %first, %last
  %sum = add i32 %product, %id
  ret i32 %sum
}

; CASE: @caller: [0,0,0,0], 7 -> [42,43,44,45]
define amdgpu_kernel void @caller(ptr addrspace(1) %out, i32 %x) {
  %half = insertvalue [40 x i32] zeroinitializer, i32 6, 0
  %values = insertvalue [40 x i32] %half, i32 %x, 39
  %result = call i32 @callee([40 x i32] %values)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %result, ptr addrspace(1) %to
  ret void
}
