; Priorities and scheduling barriers stay where they are, and a trap that no lane reaches is skipped.
; RUN: guarded block=40 i32[40]=iota
; CHECK: s_setprio 3
; CHECK: s_setprio 0
; CHECK: s_trap 2
; CHECK(gfx1100): s_sethalt

define amdgpu_kernel void @guarded(ptr addrspace(1) %data) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %data, i32 %lane
  call void @llvm.amdgcn.s.setprio(i16 3)
  %value = load i32, ptr addrspace(1) %at
  call void @llvm.amdgcn.sched.barrier(i32 0)
  call void @llvm.amdgcn.s.setprio(i16 0)
  %is_bad = icmp sgt i32 %value, 99
  br i1 %is_bad, label %bad, label %good
bad:
  call void @llvm.trap()
  unreachable
good:
  %square = mul i32 %value, %value
  store i32 %square, ptr addrspace(1) %at
  ret void
}
