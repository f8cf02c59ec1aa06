; The runtime chooses the wave size that the compiler does.
; RUN: minigcn-run -mcpu=gfx1101 %s 0 | grep -x 64
; RUN: minigcn-run -mattr=+cumode %s 0 | grep -x 64
; RUN: minigcn-run -mattr=+wavefrontsize32 %s 0 | grep -x 32
define i32 @f(i32 %x) "target-cpu"="gfx1100" "target-features"="+wavefrontsize64" {
  %size = call i32 @llvm.amdgcn.wavefrontsize()
  ret i32 %size
}
