; A flat pointer that has left LDS is below its object, though its low half is not. Adding zero keeps it where it is.
; RUN: count_down i32[4] i64=-1
; EXPECT: 1 1 1 1
; RUN: add_zero i32[1] i64=-1 i64=0
; EXPECT: 5
; RUN: is_shared i32[1]=7 i64=-1
; EXPECT: 0
; RUN: is_same i32[1]=7 i64=0x100000000
; EXPECT: 0

@shared = internal addrspace(3) global [4 x i32] undef, align 4

define amdgpu_kernel void @count_down(ptr addrspace(1) %out, i64 %step) {
entry:
  %first = addrspacecast ptr addrspace(3) @shared to ptr
  %last = getelementptr i32, ptr %first, i64 3
  br label %loop
loop:
  %place = phi ptr [ %last, %entry ], [ %next, %loop ]
  store i32 1, ptr %place
  %next = getelementptr i32, ptr %place, i64 %step
  %more = icmp uge ptr %next, %first
  br i1 %more, label %loop, label %done
done:
  %all = load <4 x i32>, ptr addrspace(3) @shared, align 4
  store <4 x i32> %all, ptr addrspace(1) %out, align 4
  ret void
}

define internal void @set_next(ptr %pointer) noinline {
  %next = getelementptr i32, ptr %pointer, i64 1
  store i32 5, ptr %next
  ret void
}

define amdgpu_kernel void @add_zero(ptr addrspace(1) %out, i64 %index, i64 %zero) {
  %before = getelementptr i32, ptr addrspacecast (ptr addrspace(3) @shared to ptr), i64 %index
  %same = getelementptr inbounds i32, ptr %before, i64 %zero
  call void @set_next(ptr %same)
  %word = load i32, ptr addrspace(3) @shared
  store i32 %word, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @is_shared(ptr addrspace(1) %out, i64 %index) {
  %before = getelementptr i32, ptr addrspacecast (ptr addrspace(3) @shared to ptr), i64 %index
  %holds = call i1 @llvm.amdgcn.is.shared(ptr %before)
  %word = zext i1 %holds to i32
  store i32 %word, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @is_same(ptr addrspace(1) %out, i64 %offset) {
  %first = addrspacecast ptr addrspace(3) @shared to ptr
  %far = getelementptr i8, ptr %first, i64 %offset
  %holds = icmp eq ptr %far, %first
  %word = zext i1 %holds to i32
  store i32 %word, ptr addrspace(1) %out
  ret void
}
