; A launch has as many dimensions as are written, even of size 1.
; RUN: minigcn-run %s 'i32[0,0]' --grid 4x1 --group 4x1 | grep -F 'i32[2,2]'
; RUN: minigcn-run %s 'i32[0,0]' --grid 4x1x1 --group 4x1x1 | grep -F 'i32[3,3]'
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @f(ptr addrspace(1) %out) {
  %packet = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
  %setup.at = getelementptr i8, ptr addrspace(4) %packet, i64 2
  %setup = load i16, ptr addrspace(4) %setup.at
  %stated = zext i16 %setup to i32
  store i32 %stated, ptr addrspace(1) %out
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %dims.at = getelementptr i8, ptr addrspace(4) %hidden, i64 64
  %dims = load i16, ptr addrspace(4) %dims.at
  %listed = zext i16 %dims to i32
  %second = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i32 %listed, ptr addrspace(1) %second
  ret void
}
