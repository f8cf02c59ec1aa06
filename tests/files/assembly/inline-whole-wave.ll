; A statement between set.inactive and strict.wwm runs in all lanes.
; RUN: for target in gfx1100 "gfx1100 -mattr=+wavefrontsize64" gfx900 gfx942; do for level in -O0 -O2; do \
; RUN:   minigcn-run -mcpu=$target $level -verify-machineinstrs --cases %s || exit 1; \
; RUN: done; done
; RUN: minigcn-run --trials 1 --compare %s
; RUN: sed 's/"=v,0"/"=v,0,~{v9}"/' %s | not minigcn 2>&1 | FileCheck %s --check-prefix=NAMED
; RUN: sed 's/"=v,0"/"=v,0,~{memory}"/' %s | not minigcn 2>&1 | FileCheck %s --check-prefix=MEMORY
; NAMED: unsupported: inline assembly that names a VGPR or uses AGPRs, in whole-wave mode
; MEMORY: unsupported: {{.*}} a clobber of memory

; Mesa hides the operand of a readlane from the optimiser like this.
; CASE: @barrier: [1,_,3,4] -> [101,_,103,104]
define i32 @barrier(i32 %x) {
  %all = call i32 @llvm.amdgcn.set.inactive(i32 %x, i32 100)
  %hidden = call i32 asm sideeffect "; 1", "=v,0"(i32 %all)
  %second = call i32 @llvm.amdgcn.readlane(i32 %hidden, i32 1)
  %sum = add i32 %all, %second
  %r = call i32 @llvm.amdgcn.strict.wwm(i32 %sum)
  ret i32 %r
}

; CASE: @two_outputs: [1,_,3,4], 5 -> [98,_,4,10]
define i32 @two_outputs(i32 %x, i32 inreg %k) {
  %all = call i32 @llvm.amdgcn.set.inactive(i32 %x, i32 100)
  %both = call { i32, i32 } asm "v_xor_b32 $0, $3, $2\0Av_not_b32 $1, $2", "=&v,=v,v,s"(i32 %all, i32 %k)
  %flipped = extractvalue { i32, i32 } %both, 0
  %other = call i32 @llvm.amdgcn.ds.swizzle(i32 %flipped, i32 32945) ; quad_perm 1, 0, 3, 2
  %wide = call i32 @llvm.amdgcn.strict.wwm(i32 %other)
  br label %after
after:
  %inverse = extractvalue { i32, i32 } %both, 1
  %own = xor i32 %inverse, -1
  %r = add i32 %wide, %own
  ret i32 %r
}
