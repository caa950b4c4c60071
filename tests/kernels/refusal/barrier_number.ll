; TARGETS: gfx1201
; ERROR: cannot encode s_barrier_signal

define amdgpu_kernel void @k() {
  call void @llvm.amdgcn.s.barrier.signal(i32 100)
  ret void
}
