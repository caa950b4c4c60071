; The register of a flat access must itself point into scratch, however far the access is from its base pointer.
; RUN: behind block=3 i32[3]
; EXPECT: 7 8 9

define internal i32 @read(ptr %end) noinline {
  %near = getelementptr inbounds i8, ptr %end, i64 -8
  %far = getelementptr inbounds i8, ptr %end, i64 -6000
  %a = load i32, ptr %near
  %b = load i32, ptr %far
  %sum = add i32 %a, %b
  ret i32 %sum
}

define amdgpu_kernel void @behind(ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %array = alloca [1500 x i32], align 4, addrspace(5)
  %flat = addrspacecast ptr addrspace(5) %array to ptr
  store i32 7, ptr %flat
  %last = getelementptr inbounds i32, ptr %flat, i64 1498
  store i32 %lane, ptr %last
  %end = getelementptr inbounds i32, ptr %flat, i64 1500
  %sum = call i32 @read(ptr %end)
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %sum, ptr addrspace(1) %to
  ret void
}
