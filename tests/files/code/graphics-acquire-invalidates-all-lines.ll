; An acquire at agent scope in a gfx900 shader.
; buffer_wbinvl1 under the PAL and Mesa triples, as llc has it. buffer_wbinvl1_vol drops only the lines that are
; marked volatile, and llc does not count on a graphics driver to mark them.
; RUN: minigcn -mcpu=gfx900 -mtriple=amdgcn-amd-amdpal %s -o - | FileCheck %s
; RUN: minigcn -mcpu=gfx900 -mtriple=amdgcn-mesa-mesa3d %s -o - | FileCheck %s
; CHECK: {{global|flat}}_load_dword {{.*}} glc
; CHECK: {{buffer_wbinvl1([^_]|$)}}
; CHECK: _load_dword

define amdgpu_cs void @f(ptr addrspace(1) inreg %flag, ptr addrspace(1) inreg %data, i32 %lane) {
  %ready = load atomic i32, ptr addrspace(1) %flag syncscope("agent") acquire, align 4
  %from = getelementptr i32, ptr addrspace(1) %data, i32 %lane
  %v = load i32, ptr addrspace(1) %from
  %sum = add i32 %v, %ready
  store i32 %sum, ptr addrspace(1) %from
  ret void
}
