; Where attributes disagree, the same one wins as in LLVM. Bounds that contradict each other are ignored.
; RUN: minigcn -stop-after=parse %s | FileCheck %s --match-full-lines

; CHECK: declare void @float_overrides_general() "denormal-fp-math"="dynamic" "denormal-fp-math-f32"="ieee,preserve-sign"
declare void @float_overrides_general() "denormal-fp-math-f32"="ieee,preserve-sign" #0

; CHECK: declare void @group_overrides_own() "denormal-fp-math"="dynamic"
declare void @group_overrides_own() #0 "denormal-fp-math"="preserve-sign"

; CHECK: declare void @results_need_not_be_flushed()
declare void @results_need_not_be_flushed() "denormal-fp-math"="positive-zero,ieee"

; CHECK: declare void @impossible_bounds()
declare void @impossible_bounds() "amdgpu-flat-work-group-size"="128,64" "amdgpu-waves-per-eu"="0, 0"

; CHECK: declare void @no_value_is_false()
declare void @no_value_is_false() "uniform-work-group-size"

; CHECK: declare void @numbers_as_in_c() "amdgpu-waves-per-eu"="8,16"
declare void @numbers_as_in_c() "amdgpu-waves-per-eu"="010, 0x10"

attributes #0 = { "denormal-fp-math"="dynamic" }
