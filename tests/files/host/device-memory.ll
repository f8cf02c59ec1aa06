; The host gives each lane a block, and knows its bounds and whether it is live.
; RUN: cat %s %S/inputs/client.ll > k.ll
; RUN: run() { minigcn-run $only k.ll --grid 40 'i32[0*40]' "$@" 2>&1; }; \
; RUN: for only in "" --only=simulator; do \
; RUN:   run 5000 4996 0 | FileCheck %s || exit 1; \
; RUN:   run 1000000000000 0 0 | FileCheck %s --check-prefix=FULL || exit 1; \
; RUN:   { run 5000 5000 0 || true; } | FileCheck %s --check-prefix=OUTSIDE || exit 1; \
; RUN:   { run 5000 0 1 || true; } | FileCheck %s --check-prefix=OUTSIDE || exit 1; \
; RUN:   { run 5000 0 2 || true; } | FileCheck %s --check-prefix=TWICE || exit 1; \
; RUN: done
; CHECK:   %out = i32[0,1,2,3,{{.*}},38,39]
; FULL:    %out = i32[-1*40]
; OUTSIDE: an access to the heap at 0x{{.*}}, outside every live block
; TWICE:   a hostcall frees 0x{{.*}}, where no live block starts
target triple = "amdgcn-amd-amdhsa"

; Mistake 1 is a use after free, and mistake 2 a second free.
define amdgpu_kernel void @k(ptr addrspace(1) %out, i64 %size, i64 %offset, i32 %mistake) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %block = call i64 @__ockl_devmem_request(i64 0, i64 %size)
  %failed = icmp eq i64 %block, 0
  br i1 %failed, label %done, label %use
use:
  %address = add i64 %block, %offset
  %place = inttoptr i64 %address to ptr addrspace(1)
  store volatile i32 %id, ptr addrspace(1) %place
  %kept = load volatile i32, ptr addrspace(1) %place
  call i64 @__ockl_devmem_request(i64 %block, i64 0)
  switch i32 %mistake, label %done [ i32 1, label %reuse  i32 2, label %refree ]
reuse:
  store i32 0, ptr addrspace(1) %place
  br label %done
refree:
  call i64 @__ockl_devmem_request(i64 %block, i64 0)
  br label %done
done:
  %result = phi i32 [ -1, %entry ], [ %kept, %use ], [ 0, %reuse ], [ 0, %refree ]
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %result, ptr addrspace(1) %mine
  ret void
}
