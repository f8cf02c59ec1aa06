; An intrinsic that LLVM has replaced is read as what LLVM upgrades it to. LLVM drops the results' names.
; RUN: minigcn -stop-after=parse %s | cut -d= -f2- > %t.ours
; RUN: opt -S %s | minigcn -stop-after=parse | cut -d= -f2- > %t.upgraded
; RUN: diff %t.ours %t.upgraded
; RUN: minigcn %s -o /dev/null
declare i32 @llvm.amdgcn.atomic.inc.i32.p1(ptr addrspace(1), i32, i32, i32, i1)
declare i64 @llvm.amdgcn.atomic.dec.i64.p0(ptr, i64, i32, i32, i1)
declare i32 @llvm.amdgcn.atomic.cond.sub.u32.i32.p1(ptr addrspace(1), i32)
declare float @llvm.amdgcn.ds.fadd.f32(ptr addrspace(3), float, i32, i32, i1)
declare float @llvm.amdgcn.ds.fmin(ptr addrspace(3), float, i32, i32, i1)
declare float @llvm.amdgcn.global.atomic.fadd.f32.p1.f32(ptr addrspace(1), float)
declare <2 x half> @llvm.amdgcn.global.atomic.fadd.v2f16.p1.v2f16(ptr addrspace(1), <2 x half>)
declare double @llvm.amdgcn.flat.atomic.fmax.f64.p0.f64(ptr, double)
declare i32 @llvm.amdgcn.alignbit(i32, i32, i32)
declare i32 @llvm.experimental.vector.reduce.umax.v2i32(<2 x i32>)
declare float @llvm.experimental.vector.reduce.v2.fadd.f32.v2f32(float, <2 x float>)

define void @atomics(ptr addrspace(1) %global, ptr %flat, ptr addrspace(3) %lds, i1 %volatile, i32 %order) {
  %a = call i32 @llvm.amdgcn.atomic.inc.i32.p1(ptr addrspace(1) %global, i32 1, i32 0, i32 0, i1 false)
  %b = call i32 @llvm.amdgcn.atomic.inc.i32.p1(ptr addrspace(1) %global, i32 2, i32 2, i32 0, i1 false)
  %c = call i32 @llvm.amdgcn.atomic.inc.i32.p1(ptr addrspace(1) %global, i32 3, i32 4, i32 1, i1 true)
  %d = call i32 @llvm.amdgcn.atomic.inc.i32.p1(ptr addrspace(1) %global, i32 4, i32 5, i32 0, i1 %volatile)
  %e = call i64 @llvm.amdgcn.atomic.dec.i64.p0(ptr %flat, i64 5, i32 6, i32 0, i1 false)
  %f = call i32 @llvm.amdgcn.atomic.cond.sub.u32.i32.p1(ptr addrspace(1) %global, i32 6)
  %g = call contract float @llvm.amdgcn.ds.fadd.f32(ptr addrspace(3) %lds, float 1.0, i32 7, i32 0, i1 false)
  %h = call float @llvm.amdgcn.ds.fmin(ptr addrspace(3) %lds, float 2.0, i32 %order, i32 0, i1 false)
  %i = call float @llvm.amdgcn.global.atomic.fadd.f32.p1.f32(ptr addrspace(1) %global, float 3.0)
  %j = call <2 x half> @llvm.amdgcn.global.atomic.fadd.v2f16.p1.v2f16(ptr addrspace(1) %global, <2 x half> zeroinitializer)
  %k = call double @llvm.amdgcn.flat.atomic.fmax.f64.p0.f64(ptr %flat, double 4.0)
  ret void
}

define void @renamed(i32 %x, <2 x i32> %integers, <2 x float> %floats) {
  %a = call i32 @llvm.amdgcn.alignbit(i32 1, i32 2, i32 %x)
  %b = call i32 @llvm.experimental.vector.reduce.umax.v2i32(<2 x i32> %integers)
  %c = call float @llvm.experimental.vector.reduce.v2.fadd.f32.v2f32(float 1.0, <2 x float> %floats)
  ret void
}
