; A call whose types are not its callee's is undefined, and no call of an outside function.
; RUN: minigcn-run --compare --function f %s > log && false || test $? = 77; grep 'called with other types' log
define i32 @g(i32 %x) noinline {
  ret i32 %x
}

define void @f(i32 %x) {
  call void @g(i32 %x)
  ret void
}
