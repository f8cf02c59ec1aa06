; What the interpreter makes of denormal modes, promises and LDS that the IR has laid out.
; RUN: minigcn-run --cases --only=interpreter %s
; RUN: minigcn-run --only=interpreter --function flushed %s 0x00080000 0x71800000 | grep -x 0.0
; RUN: minigcn-run --only=interpreter --function ranged %s 300 | grep -xF '?'
; RUN: not minigcn-run --only=interpreter --function assumed %s 300 2>&1 | grep 'an assumption is false'
; RUN: minigcn-run --compare %s
; CASE: @flushed: 0x0d800000, 0x30800000 -> 0x00080000
; CASE: @dynamic: 0x00080000, 0x71800000 -> 0x30800000
; CASE: @dynamic: 0x00080000, 0x71800000; flush 1 -> 0
; CASE: @ranged: 200 -> 200
; CASE: @absolute: [0] -> [5]
target triple = "amdgcn-amd-amdhsa"

@slot = internal addrspace(3) global i32 poison, !absolute_symbol !0

define float @flushed(float %a, float %b) "denormal-fp-math-f32"="ieee,preserve-sign" {
  %p = fmul float %a, %b
  ret float %p
}

define float @dynamic(float %a, float %b) "denormal-fp-math-f32"="dynamic,dynamic" {
  %p = fmul float %a, %b
  ret float %p
}

define i32 @ranged(i32 range(i32 0, 256) %x) {
  ret i32 %x
}

define i32 @assumed(i32 %x) {
  %small = icmp ult i32 %x, 256
  call void @llvm.assume(i1 %small)
  ret i32 %x
}

define amdgpu_kernel void @absolute(ptr addrspace(1) %out) "amdgpu-lds-size"="260" "amdgpu-flat-work-group-size"="1,1" {
  store i32 5, ptr addrspace(3) @slot
  %x = load i32, ptr addrspace(3) inttoptr (i32 256 to ptr addrspace(3))
  store i32 %x, ptr addrspace(1) %out
  ret void
}

!0 = !{i32 256, i32 257}
