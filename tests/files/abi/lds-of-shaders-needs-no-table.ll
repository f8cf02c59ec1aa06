; A shader passes no LDS kernel id, so the variable of a function that two shaders call has one address in both.
; RUN: minigcn-run --cases %s
; RUN: minigcn %s | not grep lds.offset.table
; CASE: @first: 3 -> 10
; CASE: @second: 4 -> 4
target triple = "amdgcn-amd-amdpal"

@shared = internal addrspace(3) global i32 poison, align 4
@own = internal addrspace(3) global [64 x i32] poison, align 16

define internal amdgpu_gfx i32 @through(i32 %v) noinline {
  store volatile i32 %v, ptr addrspace(3) @shared
  %kept = load volatile i32, ptr addrspace(3) @shared
  ret i32 %kept
}

define amdgpu_cs i32 @first(i32 inreg %v) {
  store volatile i32 7, ptr addrspace(3) @own
  %a = call amdgpu_gfx i32 @through(i32 %v)
  %b = load volatile i32, ptr addrspace(3) @own
  %sum = add i32 %a, %b
  ret i32 %sum
}

define amdgpu_gs i32 @second(i32 inreg %v) {
  %a = call amdgpu_gfx i32 @through(i32 %v)
  ret i32 %a
}
