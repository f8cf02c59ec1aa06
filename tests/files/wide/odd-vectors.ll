; Vectors whose elements are no whole number of words. Each element starts a register, but in memory they are
; packed. llc 22 is no witness here: it passes only the low word of such an element.
; RUN: minigcn-run --quiet --cases -verify-machineinstrs %s
; RUN: minigcn-run --quiet --compare -O0 %s
target triple = "amdgcn-amd-amdhsa"

; CASE: @packed: i136[0,0], [<-1,5>] -> i136[-1,5]
define void @packed(ptr addrspace(1) %p, <2 x i136> %v) {
  store <2 x i136> %v, ptr addrspace(1) %p, align 1
  ret void
}

; CASE: @join: <-1,1> -> 0x3ffffffffffffffffffffffffffffffff
define i258 @join(<2 x i129> %v) {
  %r = bitcast <2 x i129> %v to i258
  ret i258 %r
}

; CASE: @vectors: <100,-100>, <7,9>, [0,1] -> [14,-20]
define i200 @vectors(<2 x i200> %a, <2 x i200> %b, i32 %i) {
  %quotient = sdiv <2 x i200> %a, %b
  %less = icmp slt <2 x i200> %a, %b
  %lower = sub <2 x i200> %quotient, %b
  %chosen = select <2 x i1> %less, <2 x i200> %lower, <2 x i200> %quotient
  %r = extractelement <2 x i200> %chosen, i32 %i
  ret i200 %r
}

; Inline assembly gets the bits as memory holds them.
; CASE: @in_a_tuple: <-7,8> -> <-7,8>
define <2 x i144> @in_a_tuple(<2 x i144> %x) {
  %r = call <2 x i144> asm "", "=v,0"(<2 x i144> %x)
  ret <2 x i144> %r
}
