; Merging buffer loads and merging buffer stores must not move the last load before the first store.

define amdgpu_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %o, i32 %v) {
  %r = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %p, i16 0, i64 24, i32 822243328)
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %b0 = shl i32 %t, 5
  %b4 = add i32 %b0, 4
  %b8 = add i32 %b0, 8
  call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %v, ptr addrspace(8) %r, i32 %b4, i32 0, i32 0)
  %a = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %r, i32 %b0, i32 0, i32 0)
  call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %v, ptr addrspace(8) %r, i32 %b8, i32 0, i32 0)
  %b = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %r, i32 %b4, i32 0, i32 0)
  %s = add i32 %a, %b
  store i32 %s, ptr addrspace(1) %o
  ret void
}
