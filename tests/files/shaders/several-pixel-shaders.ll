; Mesa's register list names no functions. Each shader still gets its own inputs, even after one that has no
; code, or that lies in a later section.
; RUN: for cpu in gfx1100 gfx900; do for system in unknown mesa3d; do \
; RUN:   sed "s/amd-unknown/amd-$system/" %s > in.ll && minigcn-run -mcpu=$cpu --compare in.ll && \
; RUN:   llc -mcpu=$cpu -filetype=obj in.ll -o llc.o && minigcn-run --compare --code llc.o in.ll || exit 1; \
; RUN: done; done
target triple = "amdgcn-amd-unknown"

define amdgpu_ps float @empty(float %x) {
  ret float %x
}

define amdgpu_ps float @second(<2 x float> %a, <2 x float> %b, <2 x float> %c) {
  %r = extractelement <2 x float> %b, i32 1
  ret float %r
}

define amdgpu_ps float @apart(<2 x float> %a, <2 x float> %b, <2 x float> %c) section ".text.apart" {
  %r = extractelement <2 x float> %c, i32 1
  ret float %r
}

define amdgpu_ps float @last(<2 x float> %a, <2 x float> %b, <2 x float> %c) {
  %x = extractelement <2 x float> %a, i32 1
  %y = extractelement <2 x float> %c, i32 0
  %r = fsub float %x, %y
  ret float %r
}
