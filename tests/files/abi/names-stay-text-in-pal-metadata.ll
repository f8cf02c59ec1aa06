; YAML would read these keys as a number, a truth and the end of the block. The assembly still gives the same note.
; RUN: minigcn -filetype=obj %s -o own.o
; RUN: minigcn %s | llvm-mc -triple=amdgcn-amd-amdpal -mcpu=gfx1100 -filetype=obj -o assembled.o
; RUN: for o in own assembled; do llvm-objcopy --dump-section .note=$o.note $o.o; done && cmp own.note assembled.note
; RUN: grep -a end_amdgpu_pal_metadata own.note
target triple = "amdgcn-amd-amdpal"

define amdgpu_gfx void @"12"() {
  ret void
}

define amdgpu_gfx void @true() {
  ret void
}

define amdgpu_gfx void @.end_amdgpu_pal_metadata() {
  ret void
}
