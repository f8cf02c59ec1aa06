; llc 22 sets v0 to 0 in every lane below 5, and never puts the id back for the lanes of case 0.
; CASE: 0; exec 0x80000000; seed 1851324472; open -> 31; nothing else
target triple = "amdgcn-amd-amdhsa"

define i32 @f(i32 %0) {
1:
  %2 = call i32 @llvm.amdgcn.workitem.id.x()
  switch i32 %0, label %3 [
    i32 0, label %4
    i32 5, label %4
    i32 2, label %5
    i32 1, label %6
  ]
3:
  unreachable
4:
  br label %6
5:
  br label %6
6:
  %7 = phi i32 [ %2, %4 ], [ 0, %5 ], [ 0, %1 ]
  ret i32 %7
}
