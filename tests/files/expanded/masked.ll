; An element that is masked off is not touched: the buffers here end where the enabled elements do.
; RUN: minigcn-run --quiet --cases -verify-machineinstrs %s
; RUN: minigcn-run --quiet --cases -verify-machineinstrs -O0 -mcpu=gfx900 %s
; RUN: llc -mcpu=gfx1100 -filetype=obj %s -o llc.o && minigcn-run --quiet --cases --code llc.o %s
; What is printed reads back.
; RUN: (minigcn -run-pass=prune-blocks %s; grep '^; CASE' %s) > printed.ll && minigcn-run --quiet --cases printed.ll
target triple = "amdgcn-amd-amdhsa"

; CASE: @load: [1,2,3], [0,1,3] -> [<9,9,9,9>,<1,9,9,9>,<1,2,3,9>]
define <4 x i32> @load(ptr addrspace(1) %p, i32 %count) {
  %mask = call <4 x i1> @llvm.get.active.lane.mask.v4i1.i32(i32 0, i32 %count)
  %r = call <4 x i32> @llvm.masked.load.v4i32.p1(ptr addrspace(1) align 4 %p, <4 x i1> %mask, <4 x i32> splat (i32 9))
  ret <4 x i32> %r
}

; Before LLVM 22 the alignment was an argument.
; CASE: @old_load: i16[1,2,3] -> <1,9,3,9>
define <4 x i16> @old_load(ptr %p) {
  %r = call <4 x i16> @llvm.masked.load.v4i16.p0(ptr %p, i32 2, <4 x i1> <i1 1, i1 0, i1 1, i1 0>, <4 x i16> splat (i16 9))
  ret <4 x i16> %r
}
declare <4 x i16> @llvm.masked.load.v4i16.p0(ptr, i32, <4 x i1>, <4 x i16>)

; CASE: @store: u8[0,0,0], [<1,0,1,0>] -> u8[5,0,7]
define void @store(ptr addrspace(1) %p, <4 x i1> %mask) {
  call void @llvm.masked.store.v4i8.p1(<4 x i8> <i8 5, i8 6, i8 7, i8 8>, ptr addrspace(1) %p, <4 x i1> %mask)
  ret void
}

; CASE: @gather: [10,20,30], [<2,0>,<1,-999>] -> [<30,10>,<20,7>]
define <2 x i32> @gather(ptr addrspace(1) %p, <2 x i32> %at) {
  %places = getelementptr i32, ptr addrspace(1) %p, <2 x i32> %at
  %mask = icmp sge <2 x i32> %at, zeroinitializer
  %r = call <2 x i32> @llvm.masked.gather.v2i32.v2p1(<2 x ptr addrspace(1)> align 4 %places, <2 x i1> %mask, <2 x i32> splat (i32 7))
  ret <2 x i32> %r
}

; Where two elements meet, the later one stays.
; CASE: @old_scatter: [0,0], [<1,1,-999>] -> [0,6]
define void @old_scatter(ptr addrspace(1) %p, <3 x i32> %at) {
  %places = getelementptr i32, ptr addrspace(1) %p, <3 x i32> %at
  %mask = icmp sge <3 x i32> %at, zeroinitializer
  call void @llvm.masked.scatter.v3i32.v3p1(<3 x i32> <i32 5, i32 6, i32 7>, <3 x ptr addrspace(1)> %places, i32 0, <3 x i1> %mask)
  ret void
}
declare void @llvm.masked.scatter.v3i32.v3p1(<3 x i32>, <3 x ptr addrspace(1)>, i32, <3 x i1>)

; CASE: @expand: [1,2], [<0,1,0,1>,<0,0,1,0>] -> [<0,1,0,2>,<0,0,1,0>]
define <4 x i32> @expand(ptr %p, <4 x i1> %mask) {
  %r = call <4 x i32> @llvm.masked.expandload.v4i32(ptr align 4 %p, <4 x i1> %mask, <4 x i32> zeroinitializer)
  ret <4 x i32> %r
}

; CASE: @compress: [0,0], [<0,1,0,1>] -> [6,8]
define void @compress(ptr %p, <4 x i1> %mask) {
  call void @llvm.masked.compressstore.v4i32(<4 x i32> <i32 5, i32 6, i32 7, i32 8>, ptr align 4 %p, <4 x i1> %mask)
  ret void
}

; CASE: @fill: i16[0,0,0], [2] -> i16[7,7,0]
; CASE: @fill: i16[0], [0] -> i16[0]
define void @fill(ptr addrspace(1) %p, i64 %count) {
  call void @llvm.experimental.memset.pattern(ptr addrspace(1) align 2 %p, i16 7, i64 %count, i1 false)
  ret void
}

; CASE: @relative: [12,8,50,60], [0,4] -> [60,50]
define i32 @relative(ptr %table, i32 %at) {
  %p = call ptr @llvm.load.relative.i32(ptr %table, i32 %at)
  %r = load i32, ptr %p
  ret i32 %r
}
