; With --native, the host's own @hypotenuse is a third opinion, and the host supplies @square.
; hypotenuse.c has the commands.
target triple = "amdgcn-amd-amdhsa"

declare float @square(float)

define float @hypotenuse(ptr %sides, float %other, i32 %index) {
  %place = getelementptr float, ptr %sides, i32 %index
  %side = load float, ptr %place
  %a = call float @square(float %side)
  %b = call float @square(float %other)
  %sum = fadd float %a, %b
  %root = call float @llvm.sqrt.f32(float %sum)
  ret float %root
}
