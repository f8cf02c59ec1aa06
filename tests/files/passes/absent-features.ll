; A library's function that asks for a feature traps where the processor lacks it. Any other use is refused.
; RUN: minigcn -mcpu=gfx1100 %s 2> warnings | FileCheck %s --check-prefix=ABSENT
; RUN: FileCheck %s --check-prefix=WARNING < warnings
; RUN: minigcn -mcpu=gfx900 %s 2>&1 | FileCheck %s --check-prefix=PRESENT --implicit-check-not=warning
; RUN: sed 's/ "target-features"="[^"]*"//' %s | not minigcn -mcpu=gfx1100
; RUN: sed 's/ "target-features"/ "target-cpu"="gfx900"&/' %s | not minigcn -mcpu=gfx1100
; ABSENT:  s_trap 2
; WARNING: warning: this processor lacks the feature '+s-memrealtime', so llvm.amdgcn.s.memrealtime becomes a trap
; PRESENT: s_memrealtime
target triple = "amdgcn-amd-amdhsa"

define i64 @time() "target-features"="+s-memrealtime" {
  %now = call i64 @llvm.amdgcn.s.memrealtime()
  ret i64 %now
}
