; Volatile accesses through a buffer complete one by one, as those through a pointer do.
; RUN: poke i32[4]=5,6,0,0
; EXPECT: 5 6 9 6
; CHECK: buffer_load
; CHECK(cdna gfx1030 gfx1100): vmcnt(0)
; CHECK(gfx1201): s_wait_loadcnt 0
; CHECK: buffer_load
; CHECK: buffer_store
; CHECK(cdna): vmcnt(0)
; CHECK(gfx1030 gfx1100): s_waitcnt_vscnt
; CHECK(gfx1201): s_wait_storecnt 0
; CHECK: buffer_store

define amdgpu_kernel void @poke(ptr addrspace(1) %data) {
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %data, i16 0, i64 16, i32 822243328)
  %fat = addrspacecast ptr addrspace(8) %buffer to ptr addrspace(7)
  %first = load volatile i32, ptr addrspace(7) %fat
  %second = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 4, i32 0, i32 0)
  call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 9, ptr addrspace(8) %buffer, i32 8, i32 0, i32 -2147483648)
  call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %second, ptr addrspace(8) %buffer, i32 12, i32 0, i32 0)
  ret void
}
