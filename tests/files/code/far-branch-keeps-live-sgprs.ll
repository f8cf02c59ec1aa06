; A loop whose body is longer than the 128 KB that a branch reaches. The RUN lines repeat the store to make it so.
; The same values at any length of the body.
; RUN: python3 -c 'import sys; [print(l * (17000 if l.startswith("  store volatile") else 1), end="") for l in open(sys.argv[1])]' %s > long.ll
; RUN: for cpu in gfx1100 gfx900 gfx942; do minigcn-run -mcpu=$cpu -verify-machineinstrs --cases long.ll; done
; The verifier sees a pair that is not free.
; RUN: not minigcn --plant=far-branch-clobber -verify-machineinstrs long.ll 2>&1 | grep 'is live here, but a late pass'
; CASE: [0], 0, 5 -> 0
; CASE: [0], 1, 5 -> 52
; CASE: [0], 3, 5 -> 2058
target triple = "amdgcn-amd-amdhsa"

define i32 @f(ptr addrspace(1) %p, i32 inreg %n, i32 inreg %seed) {
entry:
  %none = icmp eq i32 %n, 0
  br i1 %none, label %done, label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %a = phi i32 [ %seed, %entry ], [ %a.next, %loop ]
  %b = phi i32 [ 11, %entry ], [ %b.next, %loop ]
  %c = phi i32 [ 13, %entry ], [ %c.next, %loop ]
  %d = phi i32 [ 17, %entry ], [ %d.next, %loop ]
  store volatile i32 1, ptr addrspace(1) %p
  %a.next = mul i32 %a, 7
  %b.next = add i32 %b, %a.next
  %c.next = xor i32 %c, %b.next
  %d.next = add i32 %d, %c.next
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, %n
  br i1 %more, label %loop, label %done

done:
  %r = phi i32 [ 0, %entry ], [ %d.next, %loop ]
  ret i32 %r
}
