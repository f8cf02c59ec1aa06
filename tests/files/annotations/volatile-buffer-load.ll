; Bit 31 of the cache policy makes a buffer load volatile, so it is made even if nothing uses its result.
; RUN: minigcn %s -o - | FileCheck %s --implicit-check-not=buffer_load
; CHECK: buffer_load_b32 {{.*}} offset:8
define amdgpu_cs void @f(<4 x i32> inreg %buffer) {
  %plain = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> %buffer, i32 4, i32 0, i32 0)
  %volatile = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> %buffer, i32 8, i32 0, i32 -2147483648)
  ret void
}
