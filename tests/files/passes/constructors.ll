; Each priority gets a section, and one kernel calls all that the linker puts between two symbols.
; RUN: minigcn -run-pass=constructors %s | FileCheck %s
; CHECK:      @llvm.init_array.7 = internal {{.*}} [ptr @early, ptr @late], section ".init_array.7"
; CHECK:      @llvm.init_array = internal {{.*}} [ptr @late], section ".init_array"
; CHECK-NOT:  global_ctors
; CHECK:      define weak_odr amdgpu_kernel void @amdgcn.device.init(){{.*}}"device-init"
; CHECK:      phi ptr addrspace(1) [ @__init_array_start,
; CHECK:      call void %{{[0-9]+}}()
; CHECK:      icmp eq ptr addrspace(1) %{{[0-9]+}}, @__init_array_end
; CHECK-NOT:  amdgcn.device.fini
@llvm.global_ctors = appending addrspace(1) global [3 x { i32, ptr, ptr }] [
  { i32, ptr, ptr } { i32 65535, ptr @late, ptr null },
  { i32, ptr, ptr } { i32 7, ptr @early, ptr null },
  { i32, ptr, ptr } { i32 7, ptr @late, ptr null }]

declare void @early()
declare void @late()
