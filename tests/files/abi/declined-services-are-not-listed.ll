; A kernel lists a service of the runtime unless it declines it, and always if it is seen to read it.
; RUN: minigcn -filetype=obj %s -o out.o && llvm-readelf --notes out.o | grep -E 'hidden_|\.symbol' | FileCheck %s
; CHECK:     hidden_group_size_x
; CHECK-NOT: hidden_{{hostcall|heap|completion|default_queue|multigrid|queue_ptr}}
; CHECK:     plain.kd
; CHECK:     hidden_hostcall_buffer
; CHECK-NOT: hidden_
; CHECK:     calls_host.kd
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @plain(ptr addrspace(1) %out) #0 {
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %at = getelementptr i8, ptr addrspace(4) %hidden, i64 12
  %size = load i16, ptr addrspace(4) %at
  store i16 %size, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @calls_host(ptr addrspace(1) %out) #0 {
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %at = getelementptr i8, ptr addrspace(4) %hidden, i64 80
  %buffer = load i64, ptr addrspace(4) %at
  store i64 %buffer, ptr addrspace(1) %out
  ret void
}

attributes #0 = { "amdgpu-no-hostcall-ptr" "amdgpu-no-heap-ptr" "amdgpu-no-completion-action"
                  "amdgpu-no-default-queue" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" }
