; crash: the compiler stopped: Segmentation fault
; found by: minigcn-fuzz --seed 0 --count 1
; reproduce with: minigcn -verify-machineinstrs -filetype=obj -o /dev/null findings/seed-0.ll
define void @f() {
4:
  ret void
}
