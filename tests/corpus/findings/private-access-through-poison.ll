; The access never runs, but on gfx900 it must still have a base register.
; CASE: [1,2] -> [1,2]
define i32 @f(i32 %x) {
  %never = icmp eq i32 %x, 123456789
  br i1 %never, label %write, label %done
write:
  store i32 %x, ptr addrspace(5) poison
  br label %done
done:
  ret i32 %x
}
