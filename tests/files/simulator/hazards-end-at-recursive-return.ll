; A function calls itself and stores to its frame straight afterwards. Hazards are forgotten at the return, so the
; callee's v_readlane_b32 of s33 needs no wait states before the caller's scratch store.
; RUN: minigcn-run -mcpu=gfx900 -O0 --cases %s
; CASE: 1 -> 4
; CASE: 3 -> 10
target triple = "amdgcn-amd-amdhsa"

define i32 @f(i32 inreg %n) {
entry:
  %slot = alloca i32, addrspace(5)
  store volatile i32 1, ptr addrspace(5) %slot
  %small = icmp ult i32 %n, 2
  br i1 %small, label %done, label %more

more:
  %m = add i32 %n, -1
  %r = call i32 @f(i32 inreg %m)
  store volatile i32 %r, ptr addrspace(5) %slot
  br label %done

done:
  %v = load volatile i32, ptr addrspace(5) %slot
  %w = add i32 %v, 3
  ret i32 %w
}
