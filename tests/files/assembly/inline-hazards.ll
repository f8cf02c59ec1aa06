; On gfx942 a result that is only part of its register is not forwarded. Only a text can ask for SDWA.
; RUN: minigcn-run -mcpu=gfx942 --cases %s
; RUN: minigcn -mcpu=gfx942 %s | FileCheck %s

; CASE: @one_byte: 0x11223344 -> 0x11223323
define i32 @one_byte(i32 %x) {
  %moved = call i32 asm "v_mov_b32_sdwa $0, $1 dst_sel:BYTE_0 dst_unused:UNUSED_PRESERVE src0_sel:BYTE_2", "=v,0"(i32 %x)
  %r = add i32 %moved, 1
  ret i32 %r
}

; CHECK-LABEL: whole:
; CHECK-NOT: s_nop
; CASE: @whole: 0x11223344 -> 0x23
define i32 @whole(i32 %x) {
  %moved = call i32 asm "v_mov_b32_sdwa $0, $1 dst_sel:DWORD src0_sel:BYTE_2", "=v,v"(i32 %x)
  %r = add i32 %moved, 1
  ret i32 %r
}
