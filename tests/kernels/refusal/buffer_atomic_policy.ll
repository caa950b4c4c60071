; TARGETS: gfx1100 gfx1201
; ERROR: cannot encode buffer_atomic_add_u32: it cannot have this cache bit

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(8) %buffer) {
  %old = call i32 @llvm.amdgcn.raw.ptr.buffer.atomic.add.i32(i32 1, ptr addrspace(8) %buffer, i32 0, i32 0, i32 4)
  store i32 %old, ptr addrspace(1) %out
  ret void
}
