; Each argument lies at the next multiple of its alignment.
; RUN: minigcn -stop-after=isel %s | FileCheck %s
; CHECK:      name: byte
; CHECK-NEXT: name: pointer{{.*}}offset: 8
; CHECK-NEXT: name: short{{.*}}offset: 16
define amdgpu_kernel void @k(i8 %byte, ptr addrspace(1) %pointer, i16 %short) {
  ret void
}
