; Passes have shaped this code for one target: gfx942 needs a wait state after v_rcp_f32, and gfx900 does not.
; RUN: minigcn -mcpu=gfx900 -filetype=mir %s -o done.mir && minigcn -stop-after=isel %s -o early.mir
; RUN: refused() { part=$1; shift; not minigcn "$@" 2> message; grep "error: unsupported: an option changes the $part" message; }
; RUN: refused processor -mcpu=gfx942 done.mir && grep -E '^done.mir:[0-9]+:[0-9]+: ' message
; RUN: refused processor -mcpu=gfx1101 early.mir
; RUN: refused OS -mtriple=amdgcn-amd-amdpal done.mir
; RUN: refused cumode -mattr=+cumode early.mir
; RUN: refused 'code object version' -amdhsa-code-object-version=4 done.mir
; RUN: not minigcn -mattr=+wavefrontsize64 early.mir
; RUN: not minigcn -max-vgprs=8 done.mir 2>&1 | grep 'comes too late'
; RUN: minigcn -max-vgprs=8 -filetype=mir early.mir | minigcn -max-vgprs=8 | grep v_rcp_f32
;
; So has an object that is lifted.
; RUN: minigcn -filetype=obj done.mir -o done.o
; RUN: refused processor --disassemble -filetype=obj -mcpu=gfx942 done.o -o other.o
; RUN: refused OS --disassemble -filetype=mir -mtriple=amdgcn-mesa-mesa3d done.o
;
; Options that repeat the target, or change no code, are obeyed.
; RUN: minigcn -mcpu=gfx900 -mtriple=amdgcn-unknown-amdhsa -mattr=-xnack -amdhsa-code-object-version=5 done.mir | grep gfx900:xnack-
target triple = "amdgcn-amd-amdhsa"

define float @f(float %x, float %y) {
  %r = call float @llvm.amdgcn.rcp.f32(float %x)
  %sum = fadd float %r, %y
  ret float %sum
}
