; A kernel lists the services that it and its callees read, and no others.
; RUN: size lds=256 i32[1]
; EXPECT: 256
; NO-LLVM: it lists the size of dynamic LDS only for a kernel that has such a variable
; CHECK-COUNT-1: hidden_hostcall_buffer
; CHECK-COUNT-2: hidden_dynamic_lds_size
; CHECK-COUNT-2: hidden_heap_v1
; CHECK-COUNT-1: hidden_multigrid_sync_arg
; CHECK-NOT: hidden_default_queue
; CHECK-NOT: hidden_queue_ptr

define amdgpu_kernel void @size(ptr addrspace(1) %out) {
  call void @outer(ptr addrspace(1) %out)
  ret void
}

define amdgpu_kernel void @two_at_once(ptr addrspace(1) %out) {
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %at = getelementptr i8, ptr addrspace(4) %hidden, i64 88
  %both = load <2 x i64>, ptr addrspace(4) %at, align 8
  store <2 x i64> %both, ptr addrspace(1) %out
  call void @read_hostcall(ptr addrspace(1) %out)
  ret void
}

define amdgpu_kernel void @indirect(ptr addrspace(1) %out, i1 %which) {
  %callee = select i1 %which, ptr @read_heap, ptr @outer
  call void %callee(ptr addrspace(1) %out)
  ret void
}

define internal void @outer(ptr addrspace(1) %out) noinline {
  call void @read_size(ptr addrspace(1) %out)
  ret void
}

define internal void @read_size(ptr addrspace(1) %out) noinline {
  call void @copy(ptr addrspace(1) %out, i64 120)
  ret void
}

define internal void @read_hostcall(ptr addrspace(1) %out) noinline {
  call void @copy(ptr addrspace(1) %out, i64 80)
  ret void
}

define internal void @read_heap(ptr addrspace(1) %out) noinline {
  call void @copy(ptr addrspace(1) %out, i64 100)
  ret void
}

define internal void @copy(ptr addrspace(1) %out, i64 %offset) alwaysinline {
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %at = getelementptr i8, ptr addrspace(4) %hidden, i64 %offset
  %word = load i32, ptr addrspace(4) %at
  store i32 %word, ptr addrspace(1) %out
  ret void
}
