; A flat pointer may lie before its object, and so outside LDS or scratch, until an offset brings it back.
; RUN: before i32[3] i64=-1
; EXPECT: 5 5 5

@shared = internal addrspace(3) global [4 x i32] undef, align 4

define internal void @set_next(ptr %pointer) noinline {
  %next = getelementptr i32, ptr %pointer, i64 1
  store i32 5, ptr %next
  ret void
}

define amdgpu_kernel void @before(ptr %out, i64 %index) {
  %own = alloca i32, align 4, addrspace(5)
  %flat = addrspacecast ptr addrspace(5) %own to ptr
  %in_lds = getelementptr i32, ptr addrspacecast (ptr addrspace(3) @shared to ptr), i64 %index
  %in_scratch = getelementptr i32, ptr %flat, i64 %index
  call void @set_next(ptr %in_lds)
  call void @set_next(ptr %in_scratch)
  %a = load i32, ptr addrspace(3) @shared
  %b = load i32, ptr addrspace(5) %own

  %is_negative = icmp slt i64 %index, 0
  %either = select i1 %is_negative, ptr %in_lds, ptr %out
  %back = getelementptr i32, ptr %either, i64 1
  %c = load i32, ptr %back

  %second = getelementptr i32, ptr %out, i64 1
  %third = getelementptr i32, ptr %out, i64 2
  store i32 %a, ptr %out
  store i32 %b, ptr %second
  store i32 %c, ptr %third
  ret void
}
