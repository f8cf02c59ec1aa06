; Each kind of constraint puts its operand where the text expects it. The interpreter gives most of these texts no
; meaning, so the values come from the simulator alone, and are held to those written here.
; RUN: for cpu in gfx1100 "gfx1100 -mattr=+wavefrontsize64" gfx900 gfx942; do for level in -O0 -O2; do \
; RUN:   minigcn-run -mcpu=$cpu $level -verify-machineinstrs --cases %s || exit 1; \
; RUN:   minigcn -mcpu=$cpu $level %s -o direct.s || exit 1; \
; RUN:   for pass in isel regalloc expand-asm; do \
; RUN:     minigcn -mcpu=$cpu $level -stop-after=$pass %s -o stopped.mir || exit 1; \
; RUN:     minigcn $level -verify-machineinstrs -start-after=$pass stopped.mir | diff - direct.s || exit 1; \
; RUN:   done; \
; RUN: done; done
target triple = "amdgcn-amd-amdhsa"

; CASE: @hidden: [5], [1,2] -> [6,7]
define i32 @hidden(ptr addrspace(1) %p, i32 %x) {
  call void asm sideeffect "", "~{memory}"()
  %v = load i32, ptr addrspace(1) %p
  %same = call i32 asm "; keeps $0", "=v,0"(i32 %x)
  %r = add i32 %v, %same
  ret i32 %r
}

; CASE: @constants: [0x12345678] -> [0x67]
define i32 @constants(i32 %x) {
  %r = call i32 asm "v_bfe_u32 $0, $1, ${2:n}, $3 * 2", "=v,v,n,I"(i32 %x, i32 -4, i32 4)
  ret i32 %r
}

; Both inputs are needed again, and the ties cross.
; CASE: @ties: [100,200], 3 -> [1296,2596]
define i32 @ties(i32 %x, i32 inreg %y) {
  %both = call {i32, i32} asm "s_add_u32 $1, $1, 1\0Av_xor_b32 $0, 0, $0\0Av_lshlrev_b32 $0, 2, $0", "=v,=s,1,0"(i32 %y, i32 %x)
  %a = extractvalue {i32, i32} %both, 0
  %b = extractvalue {i32, i32} %both, 1
  %ay = mul i32 %a, %y
  %sum = sub i32 %ay, %b
  %r = add i32 %sum, %x
  ret i32 %r
}

; CASE: @early_clobber: [12], [10] -> [5]
define i32 @early_clobber(i32 %x, i32 %y) {
  %r = call i32 asm "v_mov_b32 $0, 3\0A\09v_xor_b32 $0, $0, $1\0A\09v_xor_b32 $0, $0, $2", "=&v,v,v"(i32 %x, i32 %y)
  ret i32 %r
}

; CASE: @named: [0x500000003], [7] -> [0x28000000c0]
define i64 @named(i64 %x, i32 %y) {
  %shifted = call i64 asm "v_lshlrev_b64 v[42:43], s34, v[0:1]", "={v[42:43]},{v0},{s34}"(i64 %x, i32 3)
  %low = and i64 %shifted, 4294967295
  %high = xor i64 %shifted, %low
  %count = and i32 %y, 3
  %wide = zext i32 %count to i64
  %more = shl i64 %low, %wide
  %r = or i64 %high, %more
  ret i64 %r
}

; v0 and v1 are not listed, v40 must be given back to the caller, and vcc is not even named.
; CASE: @clobbers: [1,9], [5,5] -> [1,5]
define i32 @clobbers(i32 %x, i32 %y) {
  %less = icmp ult i32 %x, %y
  call void asm sideeffect "v_mov_b32 v0, 0\0Av_mov_b32 v1, 0\0Av_mov_b32 v40, 0\0Av_cmp_ne_u32 v0, v1", "~{v40},~{dirflag}"()
  %r = select i1 %less, i32 %x, i32 %y
  ret i32 %r
}

; CASE: @labels: [1,2], 3 -> [64,128]
define i32 @labels(i32 %x, i32 inreg %n) {
  %once = call {i32, i32} asm "1: v_lshlrev_b32 $0, 1, $0\0As_sub_u32 $1, $1, 1\0As_cmp_lg_u32 $1, 0\0As_cbranch_scc1 1b", "=v,=s,0,1,~{scc}"(i32 %x, i32 %n)
  %y = extractvalue {i32, i32} %once, 0
  %r = call i32 asm ".rept 3\0Av_lshlrev_b32 $0, 1, $0\0A.endr\0As_branch .Lend${:uid}\0Av_mov_b32 $0, 0\0A.Lend${:uid}:", "=v,0"(i32 %y)
  ret i32 %r
}

; The text does not wait for its load, and the store before it must not be passed over.
; CASE: @memory: [5], [8] -> [9]
define i32 @memory(ptr addrspace(1) %p, i32 %x) {
  store i32 %x, ptr addrspace(1) %p
  %v = call i32 asm sideeffect "global_load_dword $0, $1, off", "=v,v,~{memory}"(ptr addrspace(1) %p)
  %r = add i32 %v, 1
  ret i32 %r
}

@table = protected addrspace(4) constant [2 x i32] [i32 11, i32 22]

; CASE: @address: [0] -> [22]
define i32 @address(i32 %unused) {
  %p = call ptr addrspace(4) asm "s_getpc_b64 s[4:5]\0As_add_u32 s4, s4, $1@rel32@lo+8\0As_addc_u32 s5, s5, $1@rel32@hi+16", "={s[4:5]},i"(ptr addrspace(4) @table)
  %r = load i32, ptr addrspace(4) %p
  ret i32 %r
}

; The simulator faults if a function returns with another stack or frame pointer.
; CASE: @stack_registers: [5,6], 0x700000001 -> [13,14]
define i32 @stack_registers(i32 %x, i64 inreg %y) {
  %slot = alloca i32, addrspace(5)
  store volatile i32 %x, ptr addrspace(5) %slot
  %sum = call i32 asm "s_add_u32 s33, s32, s33", "={s33},{s[32:33]}"(i64 %y)
  call void asm sideeffect "s_mov_b32 s32, 0", "~{s32}"()
  %v = load volatile i32, ptr addrspace(5) %slot
  %r = add i32 %v, %sum
  ret i32 %r
}

; CASE: @repeated_half: [0] -> [0x7fff]
define i32 @repeated_half(i32 %x) {
  %r = call i32 asm "v_mov_b32 $0, $1", "=v,B"(<2 x i16> splat (i16 32767))
  ret i32 %r
}
