; The barrier that a scalar load must not pass may be that of the next trip.
; RUN: reset block=128 i32[4]=iota i32[128] i32=3
; CHECK: BB0_0:
; CHECK(cdna gfx1030 gfx1100): s_waitcnt lgkmcnt(0)
; CHECK(gfx1201): s_wait_kmcnt 0
; CHECK: s_barrier
; CHECK: s_load

define amdgpu_kernel void @reset(ptr addrspace(1) noalias %words, ptr addrspace(1) noalias %out, i32 %count) {
entry:
  br label %meet

meet:
  %trip = phi i32 [ 0, %entry ], [ %next, %read ]
  %last = phi i32 [ 0, %entry ], [ %word, %read ]
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %is_done = icmp eq i32 %trip, %count
  br i1 %is_done, label %done, label %read

read:
  %place = getelementptr i32, ptr addrspace(1) %words, i32 %trip
  %word = load i32, ptr addrspace(1) %place
  %next = add i32 %trip, 1
  br label %meet

done:
  %third = getelementptr i32, ptr addrspace(1) %words, i32 2
  store i32 0, ptr addrspace(1) %third
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %last, ptr addrspace(1) %own
  ret void
}
