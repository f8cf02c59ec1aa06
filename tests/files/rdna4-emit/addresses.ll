; s_getpc_b64 extends its address with zeros. In a function, whose caller's VALU may have read any SGPR, waits come
; between it and the adds too, and the literals make up for both. So does a far branch.
; RUN: minigcn -mcpu=gfx1201 %s | FileCheck %s
; RUN: minigcn -mcpu=gfx1201 -amdgpu-s-branch-bits=4 %s | FileCheck --check-prefix=FAR %s
; RUN: minigcn -mcpu=gfx1201 -amdgpu-s-branch-bits=4 -filetype=obj %s -o far.o
; RUN: minigcn --disassemble -filetype=mir -verify-machineinstrs far.o | minigcn -x mir -filetype=obj - -o again.o
; RUN: for o in far again; do llvm-objcopy -O binary -j .text $o.o $o.bin; done && cmp far.bin again.bin
; RUN: minigcn-run -mcpu=gfx1201 -amdgpu-s-branch-bits=4 -verify-machineinstrs --cases %s

; CHECK:      s_wait_loadcnt_dscnt 0x0
; CHECK-NEXT: s_wait_expcnt 0x0
; CHECK-NEXT: s_wait_samplecnt 0x0
; CHECK-NEXT: s_wait_bvhcnt 0x0
; CHECK-NEXT: s_wait_kmcnt 0x0
; CHECK:      s_getpc_b64
; CHECK-NEXT: s_wait_alu depctr_sa_sdst(0)
; CHECK-NEXT: s_sext_i32_i16
; CHECK-NEXT: s_add_co_u32 {{.*}}table@rel32@lo+12
; CHECK-NEXT: s_wait_alu depctr_sa_sdst(0)
; CHECK-NEXT: s_add_co_ci_u32 {{.*}}table@rel32@hi+24

; FAR:      {{^}}.Lpc
; FAR-NEXT: s_wait_alu depctr_sa_sdst(0)
; FAR-NEXT: s_sext_i32_i16
; FAR-NEXT: s_add_co_u32
; FAR-NEXT: s_wait_alu depctr_sa_sdst(0)
; FAR-NEXT: s_add_co_ci_u32
; FAR-NEXT: s_wait_alu depctr_sa_sdst(0)
; FAR-NEXT: s_setpc_b64

@table = internal addrspace(4) constant [4 x i32] [i32 2, i32 3, i32 5, i32 7]

; CASE: @sum: 1 -> 2
; CASE: @sum: 4 -> 17
define i32 @sum(i32 %count) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %more, %loop ]
  %at = getelementptr i32, ptr addrspace(4) @table, i32 %i
  %value = load i32, ptr addrspace(4) %at
  %more = add i32 %total, %value
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %count
  br i1 %again, label %loop, label %done
done:
  ret i32 %more
}

; The intrinsic's address gets its sign too. The simulator's code lies in the lower half of the address space.
; CASE: @top_of_pc: 48 -> 0
define i64 @top_of_pc(i64 %shift) {
  %pc = call i64 @llvm.amdgcn.s.getpc()
  %top = lshr i64 %pc, %shift
  ret i64 %top
}
