; On gfx900 nothing marks a volatile store, and the checker took the plain one for it.
define i1 @f(ptr addrspace(1) %0) {
1:
  br label %2
2:
  %3 = phi i32 [ 4, %1 ], [ %4, %2 ]
  %4 = add i32 %3, 64
  store volatile <2 x i64> zeroinitializer, ptr addrspace(1) %0, align 16
  store <2 x i64> zeroinitializer, ptr addrspace(1) %0, align 16
  %5 = icmp ult i32 %3, 204
  br i1 %5, label %2, label %6
6:
  ret i1 %5
}
