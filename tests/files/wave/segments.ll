; RUN: for cpu in gfx1100 gfx900 gfx942; do minigcn-run -mcpu=$cpu -verify-machineinstrs --cases %s || exit 1; done

@lds = addrspace(3) global i32 poison

define i32 @classify(ptr %p) noinline {
  %shared = call i1 @llvm.amdgcn.is.shared(ptr %p)
  %private = call i1 @llvm.amdgcn.is.private(ptr %p)
  %two = select i1 %private, i32 2, i32 0
  %one = zext i1 %shared to i32
  %r = or i32 %one, %two
  ret i32 %r
}

; CASE: @f: [9,9,9]; grid 1 -> [0,1,2]
define amdgpu_kernel void @f(ptr %out) {
  %slot = alloca i32, addrspace(5)
  %private = addrspacecast ptr addrspace(5) %slot to ptr
  %a = call i32 @classify(ptr %out)
  %b = call i32 @classify(ptr addrspacecast (ptr addrspace(3) @lds to ptr))
  %c = call i32 @classify(ptr %private)
  %second = getelementptr i32, ptr %out, i32 1
  %third = getelementptr i32, ptr %out, i32 2
  store i32 %a, ptr %out
  store i32 %b, ptr %second
  store i32 %c, ptr %third
  ret void
}
