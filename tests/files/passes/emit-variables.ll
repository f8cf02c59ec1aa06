; A variable becomes bytes, lowest first, and an address in one becomes a relocation.
; RUN: minigcn -stop-after=isel %s | FileCheck %s
; CHECK: name: number{{.*}}78563412
; CHECK: name: pointer{{.*}}relocations:
; CHECK: symbol: number
@number = addrspace(1) global i32 305419896
@pointer = addrspace(1) global ptr addrspace(1) @number
