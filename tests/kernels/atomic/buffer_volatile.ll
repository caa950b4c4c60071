; The bits that make a store volatile are not valid on an atomic.
; RUN: count i32[2]=5,0
; EXPECT: 6 5

define amdgpu_kernel void @count(ptr addrspace(1) %data) {
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %data, i16 0, i64 8, i32 822243328)
  %old = call i32 @llvm.amdgcn.raw.ptr.buffer.atomic.add.i32(i32 1, ptr addrspace(8) %buffer, i32 0, i32 0, i32 -2147483648)
  %second = getelementptr i32, ptr addrspace(1) %data, i32 1
  store i32 %old, ptr addrspace(1) %second
  ret void
}
