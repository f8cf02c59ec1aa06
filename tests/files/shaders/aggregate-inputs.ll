; Each member of a pixel shader's aggregate argument is an input of its own. Here the second
; input has a register though it is unused, and the fourth and fifth are enabled.
; RUN: minigcn-run --cases %s
; RUN: minigcn %s | FileCheck %s
; CHECK: 0x286cc, 0x18, 0x286d0, 0x1a
target triple = "amdgcn--"

; CASE: {1.0,2.0,3.0}, {16.0,5.0} -> 11.0
define amdgpu_ps float @f([3 x float] %unused, { float, float } %pair) "InitialPSInputAddr"="2" {
  %a = extractvalue { float, float } %pair, 0
  %b = extractvalue { float, float } %pair, 1
  %r = fsub float %a, %b
  ret float %r
}
