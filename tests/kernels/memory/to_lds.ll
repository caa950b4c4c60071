; Loads straight to LDS, read by another wave after a barrier.
; TARGETS: cdna gfx1030
; NO-LLVM: the wave size differs between its two targets
; RUN: through_lds block=128 i32[256] i32[128]=edges
; CHECK: global_load
; CHECK: vmcnt(0)
; CHECK: s_barrier

@tile = internal addrspace(3) global [256 x i32] poison, align 16

define amdgpu_kernel void @through_lds(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %first = call i32 @llvm.amdgcn.readfirstlane(i32 %lane)
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %lane
  %to = getelementptr i32, ptr addrspace(3) @tile, i32 %first
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %from, ptr addrspace(3) %to, i32 4, i32 0, i32 0)
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %in, i16 0, i64 512, i32 822243328)
  %offset = shl i32 %lane, 2
  %upper = getelementptr i32, ptr addrspace(3) %to, i32 128
  call void @llvm.amdgcn.raw.ptr.buffer.load.lds(ptr addrspace(8) %buffer, ptr addrspace(3) %upper, i32 4, i32 %offset, i32 0, i32 0, i32 0)
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %mirrored = sub i32 127, %lane
  %pair = shl i32 %mirrored, 1
  %read = getelementptr i32, ptr addrspace(3) @tile, i32 %pair
  %values = load <2 x i32>, ptr addrspace(3) %read
  %write = getelementptr <2 x i32>, ptr addrspace(1) %out, i32 %lane
  store <2 x i32> %values, ptr addrspace(1) %write
  ret void
}
