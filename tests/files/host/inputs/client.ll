; A small client of ROCm's hostcall protocol, with the entry points that clang and Triton call.
; Tests append it to their own IR, in place of the device library.

%header = type { i64, i64, i32, i32 } ; the next packet, the lanes, the service, the ready bit
%buffer = type { ptr addrspace(1), ptr addrspace(1), ptr addrspace(1), i64, i64, i64 }

define internal ptr addrspace(1) @header_of(ptr addrspace(1) %buffer, i64 %packet) {
  %headers = load ptr addrspace(1), ptr addrspace(1) %buffer
  %mask.at = getelementptr %buffer, ptr addrspace(1) %buffer, i32 0, i32 5
  %mask = load i64, ptr addrspace(1) %mask.at
  %index = and i64 %packet, %mask
  %header = getelementptr %header, ptr addrspace(1) %headers, i64 %index
  ret ptr addrspace(1) %header
}

define internal i64 @pop(ptr addrspace(1) %buffer, ptr addrspace(1) %stack) {
entry:
  br label %try
try:
  %top = load atomic i64, ptr addrspace(1) %stack acquire, align 8
  %header = call ptr addrspace(1) @header_of(ptr addrspace(1) %buffer, i64 %top)
  %next = load atomic i64, ptr addrspace(1) %header monotonic, align 8
  %swap = cmpxchg ptr addrspace(1) %stack, i64 %top, i64 %next acquire monotonic
  %won = extractvalue { i64, i1 } %swap, 1
  br i1 %won, label %done, label %try
done:
  ret i64 %top
}

define internal void @push(ptr addrspace(1) %buffer, ptr addrspace(1) %stack, i64 %packet) {
entry:
  %header = call ptr addrspace(1) @header_of(ptr addrspace(1) %buffer, i64 %packet)
  br label %try
try:
  %top = load atomic i64, ptr addrspace(1) %stack monotonic, align 8
  store i64 %top, ptr addrspace(1) %header
  %swap = cmpxchg ptr addrspace(1) %stack, i64 %top, i64 %packet release monotonic
  %won = extractvalue { i64, i1 } %swap, 1
  br i1 %won, label %done, label %try
done:
  ret void
}

; The first active lane handles the packet, and each lane its own slot.
define internal i64 @hostcall(i32 %service, <8 x i64> %words) convergent {
entry:
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %buffer.at = getelementptr i8, ptr addrspace(4) %hidden, i64 80
  %buffer = load ptr addrspace(1), ptr addrspace(4) %buffer.at
  %free = getelementptr %buffer, ptr addrspace(1) %buffer, i32 0, i32 3
  %low = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %lane = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %low)
  %lanes = call i64 @llvm.amdgcn.ballot.i64(i1 true)
  %first = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %lane)
  %leads = icmp eq i32 %lane, %first
  br i1 %leads, label %take, label %fill
take:
  %taken = call i64 @pop(ptr addrspace(1) %buffer, ptr addrspace(1) %free)
  br label %fill
fill:
  %mine = phi i64 [ %taken, %take ], [ 0, %entry ]
  %packet = call i64 @llvm.amdgcn.readfirstlane.i64(i64 %mine)
  %payloads.at = getelementptr %buffer, ptr addrspace(1) %buffer, i32 0, i32 1
  %payloads = load ptr addrspace(1), ptr addrspace(1) %payloads.at
  %mask.at = getelementptr %buffer, ptr addrspace(1) %buffer, i32 0, i32 5
  %mask = load i64, ptr addrspace(1) %mask.at
  %index = and i64 %packet, %mask
  %slot = getelementptr [64 x <8 x i64>], ptr addrspace(1) %payloads, i64 %index, i32 %lane
  store <8 x i64> %words, ptr addrspace(1) %slot, align 8
  br i1 %leads, label %send, label %read
send:
  %header = call ptr addrspace(1) @header_of(ptr addrspace(1) %buffer, i64 %packet)
  %lanes.at = getelementptr %header, ptr addrspace(1) %header, i32 0, i32 1
  store i64 %lanes, ptr addrspace(1) %lanes.at
  %service.at = getelementptr %header, ptr addrspace(1) %header, i32 0, i32 2
  store i32 %service, ptr addrspace(1) %service.at
  %control = getelementptr %header, ptr addrspace(1) %header, i32 0, i32 3
  store i32 1, ptr addrspace(1) %control
  %ready = getelementptr %buffer, ptr addrspace(1) %buffer, i32 0, i32 4
  call void @push(ptr addrspace(1) %buffer, ptr addrspace(1) %ready, i64 %packet)
  %signal.at = getelementptr %buffer, ptr addrspace(1) %buffer, i32 0, i32 2
  %signal = load ptr addrspace(1), ptr addrspace(1) %signal.at
  %value = getelementptr i8, ptr addrspace(1) %signal, i64 8
  %rung = atomicrmw add ptr addrspace(1) %value, i64 1 release
  call void @llvm.amdgcn.s.sendmsg(i32 1, i32 1)
  br label %wait
wait:
  call void @llvm.amdgcn.s.sleep(i32 1)
  %state = load atomic i32, ptr addrspace(1) %control acquire, align 4
  %answered = icmp eq i32 %state, 0
  br i1 %answered, label %read, label %wait
read:
  fence acq_rel
  %answer = load i64, ptr addrspace(1) %slot
  br i1 %leads, label %return, label %done
return:
  %tag = add i64 %mask, 1
  %retagged = add i64 %packet, %tag
  call void @push(ptr addrspace(1) %buffer, ptr addrspace(1) %free, i64 %retagged)
  br label %done
done:
  ret i64 %answer
}

; `message` is what the host answered last, and `words` has the piece in its elements 1 to `count`.
define internal i64 @send_piece(i64 %message, i64 %count, i1 %ends, <8 x i64> %words) convergent {
  %without.length = and i64 %message, -225
  %length = shl i64 %count, 5
  %end = select i1 %ends, i64 2, i64 0
  %with.length = or i64 %without.length, %length
  %descriptor = or i64 %with.length, %end
  %piece = insertelement <8 x i64> %words, i64 %descriptor, i32 0
  %answer = call i64 @hostcall(i32 2, <8 x i64> %piece)
  ret i64 %answer
}

define internal i64 @__ockl_printf_begin(i64 %stream) convergent {
  %words = insertelement <8 x i64> zeroinitializer, i64 %stream, i32 1
  %message = call i64 @send_piece(i64 1, i64 1, i1 false, <8 x i64> %words)
  ret i64 %message
}

define internal i64 @__ockl_printf_append_args(i64 %message, i32 %count, i64 %a, i64 %b, i64 %c, i64 %d, i64 %e, i64 %f,
                                               i64 %g, i32 %last) convergent {
  %1 = insertelement <8 x i64> zeroinitializer, i64 %a, i32 1
  %2 = insertelement <8 x i64> %1, i64 %b, i32 2
  %3 = insertelement <8 x i64> %2, i64 %c, i32 3
  %4 = insertelement <8 x i64> %3, i64 %d, i32 4
  %5 = insertelement <8 x i64> %4, i64 %e, i32 5
  %6 = insertelement <8 x i64> %5, i64 %f, i32 6
  %7 = insertelement <8 x i64> %6, i64 %g, i32 7
  %length = zext i32 %count to i64
  %ends = icmp ne i32 %last, 0
  %answer = call i64 @send_piece(i64 %message, i64 %length, i1 %ends, <8 x i64> %7)
  ret i64 %answer
}

; `size` counts the zero byte. Each word goes in a piece of its own.
define internal i64 @__ockl_printf_append_string_n(i64 %begun, ptr %string, i64 %size, i32 %last) convergent {
entry:
  %is.last = icmp ne i32 %last, 0
  br label %gather
gather:
  %at = phi i64 [ 0, %entry ], [ %next, %gather ], [ %next, %send ]
  %word = phi i64 [ 0, %entry ], [ %longer, %gather ], [ 0, %send ]
  %message = phi i64 [ %begun, %entry ], [ %message, %gather ], [ %answer, %send ]
  %pointer = getelementptr i8, ptr %string, i64 %at
  %byte = load i8, ptr %pointer
  %wide = zext i8 %byte to i64
  %place = and i64 %at, 7
  %shift = shl i64 %place, 3
  %moved = shl i64 %wide, %shift
  %longer = or i64 %word, %moved
  %next = add i64 %at, 1
  %is.end = icmp eq i64 %next, %size
  %is.full = icmp eq i64 %place, 7
  %sends = or i1 %is.end, %is.full
  br i1 %sends, label %send, label %gather
send:
  %ends = and i1 %is.end, %is.last
  %words = insertelement <8 x i64> zeroinitializer, i64 %longer, i32 1
  %answer = call i64 @send_piece(i64 %message, i64 1, i1 %ends, <8 x i64> %words)
  br i1 %is.end, label %done, label %gather
done:
  ret i64 %answer
}

define internal i64 @__ockl_devmem_request(i64 %address, i64 %size) convergent {
  %1 = insertelement <8 x i64> zeroinitializer, i64 %address, i32 0
  %2 = insertelement <8 x i64> %1, i64 %size, i32 1
  %answer = call i64 @hostcall(i32 3, <8 x i64> %2)
  ret i64 %answer
}
