; A pointer that is cast from a vector has an unknown origin, which is not the same as none.
; CASE: [7], [9], [true,false] -> [7,9]
define i32 @f(ptr %flat, ptr addrspace(1) %global, i1 %first) {
  %vector = insertelement <1 x ptr> poison, ptr %flat, i32 0
  %unknown = bitcast <1 x ptr> %vector to ptr
  %known = addrspacecast ptr addrspace(1) %global to ptr
  %chosen = select i1 %first, ptr %unknown, ptr %known
  %value = load i32, ptr %chosen
  ret i32 %value
}
