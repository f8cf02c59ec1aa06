; A kernel calls a weak default, and the link supplies a strong definition that reads the work-group's number.
; RUN: sed -n 's/^; STRONG: //p' %s > strong.ll && llvm-link -S %s strong.ll -o whole.ll
; RUN: minigcn -filetype=obj %s -o weak.o && minigcn -filetype=obj strong.ll -o strong.o && ld.lld -shared weak.o strong.o -o whole.hsaco
; RUN: sed -n 's/^; LINKED: /; CASE\x3a /p' %s >> whole.ll && minigcn-run --code whole.hsaco --cases whole.ll
; STRONG: target triple = "amdgcn-amd-amdhsa"
; STRONG: define hidden i32 @slot() {
; STRONG:   %y = call i32 @llvm.amdgcn.workgroup.id.y()
; STRONG:   ret i32 %y
; STRONG: }
; LINKED: @f: [0,0,0], 9; grid 1x3; group 1 -> [9,9,9]
target triple = "amdgcn-amd-amdhsa"

define weak hidden i32 @slot() {
  ret i32 0
}

define amdgpu_kernel void @f(ptr addrspace(1) %out, i32 %v) {
  %i = call i32 @slot()
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %i
  store i32 %v, ptr addrspace(1) %at
  ret void
}
