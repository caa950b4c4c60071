; The first wave resets the word once all have passed the barrier, so no wave's scalar load may still be in flight there.
; The emulator reads memory when a load issues, so the text is what is checked.
; RUN: reset block=128 i32[1]=7 i32[128]
; CHECK: s_load
; CHECK(cdna gfx1030): s_load_dword s
; CHECK(gfx1100 gfx1201): s_load_b32
; CHECK(cdna gfx1030 gfx1100): s_waitcnt lgkmcnt(0)
; CHECK(gfx1201): s_wait_kmcnt 0
; CHECK: s_barrier

define amdgpu_kernel void @reset(ptr addrspace(1) noalias %word, ptr addrspace(1) noalias %out) {
  %old = load i32, ptr addrspace(1) %word
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %is_first = icmp eq i32 %id, 0
  br i1 %is_first, label %clear, label %done

clear:
  store i32 0, ptr addrspace(1) %word
  br label %done

done:
  %own = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %old, ptr addrspace(1) %own
  ret void
}
