; On gfx11 a load spreads an attribute's three parameters over each quad, whose lanes then read each other's.
; RUN: for size in 32 64; do for level in -O0 -O2; do \
; RUN:   minigcn-run -mattr=+wavefrontsize$size $level -verify-machineinstrs --compare %s || exit 1; \
; RUN: done; done
; RUN: llc -mcpu=gfx1100 -filetype=obj %s -o llc.o && minigcn-run --compare --code llc.o %s
; RUN: minigcn %s -o direct.s && FileCheck %s < direct.s
; RUN: minigcn -stop-after=regalloc %s -o stored.mir && minigcn -start-after=regalloc stored.mir | diff - direct.s
; RUN: llvm-mc -triple=amdgcn-amd-amdpal -mcpu=gfx1100 -filetype=obj direct.s -o mc.o && minigcn -filetype=obj %s -o own.o
; RUN: for o in mc own; do llvm-objcopy -O binary -j .text $o.o $o.bin; done; cmp mc.bin own.bin
; RUN: not minigcn -mcpu=gfx900 %s 2>&1 | FileCheck --check-prefix=LACKS %s
; LACKS: error: unsupported: gfx900 {{.*}}param
target triple = "amdgcn-amd-amdpal"

; CHECK-LABEL: {{^}}smooth:
; CHECK:       lds_param_load [[P:v[0-9]+]], attr3.y
; CHECK:       v_interp_p10_f32 [[X:v[0-9]+]], [[P]], v0, [[P]]
; CHECK:       v_interp_p2_f32 {{v[0-9]+}}, [[P]], v1, [[X]]
define amdgpu_ps float @smooth(i32 inreg %place, float %i, float %j) {
  %p = call float @llvm.amdgcn.lds.param.load(i32 1, i32 3, i32 %place)
  %first = call float @llvm.amdgcn.interp.inreg.p10(float %p, float %i, float %p)
  %x = call float @llvm.amdgcn.interp.inreg.p2(float %p, float %j, float %first)
  ret float %x
}

define amdgpu_ps <2 x half> @halves(i32 inreg %place, float %i, float %j) {
  %p = call float @llvm.amdgcn.lds.param.load(i32 0, i32 0, i32 %place)
  %low.first = call float @llvm.amdgcn.interp.inreg.p10.f16(float %p, float %i, float %p, i1 false)
  %low = call half @llvm.amdgcn.interp.inreg.p2.f16(float %p, float %j, float %low.first, i1 false)
  %high.first = call float @llvm.amdgcn.interp.p10.rtz.f16(float %p, float %i, float %p, i1 true)
  %high = call half @llvm.amdgcn.interp.p2.rtz.f16(float %p, float %j, float %high.first, i1 true)
  %one = insertelement <2 x half> poison, half %low, i32 0
  %both = insertelement <2 x half> %one, half %high, i32 1
  ret <2 x half> %both
}

; The load writes lanes that skip the branch, and must not land on what they keep.
define amdgpu_ps float @in_branch(i32 inreg %place, float %i, float %j) {
entry:
  %kept = fmul float %j, 3.0
  %small = fcmp olt float %i, 4.0
  br i1 %small, label %then, label %join
then:
  %p = call float @llvm.amdgcn.lds.param.load(i32 2, i32 1, i32 %place)
  %first = call float @llvm.amdgcn.interp.inreg.p10(float %p, float %i, float %p)
  br label %join
join:
  %r = phi float [ %first, %then ], [ %kept, %entry ]
  ret float %r
}

; A flat attribute is the first parameter, from the quad's first lane.
define amdgpu_ps float @flat(i32 inreg %place) {
  %p = call float @llvm.amdgcn.lds.param.load(i32 0, i32 5, i32 %place)
  %bits = bitcast float %p to i32
  %first = call i32 @llvm.amdgcn.mov.dpp(i32 %bits, i32 0, i32 15, i32 15, i1 true)
  %r = call i32 @llvm.amdgcn.strict.wqm(i32 %first)
  %x = bitcast i32 %r to float
  ret float %x
}

define amdgpu_ps float @direct() {
  %x = call float @llvm.amdgcn.lds.direct.load.f32(i32 131088)
  ret float %x
}

; CHECK-LABEL: {{^}}row:
; CHECK:       s_mov_b32 m0, s0
; CHECK:       exp pos0 v0, off, off, off done row_en
define amdgpu_gs void @row(i32 inreg %row, float %x) {
  call void @llvm.amdgcn.exp.row.f32(i32 12, i32 1, float %x, float poison, float poison, float poison, i1 true, i32 %row)
  ret void
}
