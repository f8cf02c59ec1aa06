; A wait that the source asks for spares the wait pass its own. One that leaves the load outstanding does not.
; RUN: minigcn -mcpu=gfx942 %s | FileCheck %s
; RUN: minigcn-run -mcpu=gfx942 --compare %s

; CHECK-LABEL: enough:
; CHECK: ds_read_b32
; CHECK-NEXT: s_waitcnt lgkmcnt(0)
; CHECK-NEXT: v_add_u32
define i32 @enough(ptr addrspace(3) %p) {
  %x = load i32, ptr addrspace(3) %p
  call void @llvm.amdgcn.s.waitcnt(i32 49279)
  %r = add i32 %x, 1
  ret i32 %r
}

; CHECK-LABEL: too_little:
; CHECK: ds_read_b32
; CHECK-NEXT: s_waitcnt lgkmcnt(1)
; CHECK-NEXT: s_waitcnt lgkmcnt(0)
define i32 @too_little(ptr addrspace(3) %p) {
  %x = load i32, ptr addrspace(3) %p
  call void @llvm.amdgcn.s.waitcnt(i32 49535)
  %r = add i32 %x, 1
  ret i32 %r
}
