; A transposed read of LDS.
; TARGETS: gfx950
; NO-LLVM: its targets lack the instruction
; RUN: transposed block=64 i16[256]=iota
; CHECK: ds_read_b64_tr_b16

@tile = internal addrspace(3) global [64 x <4 x i16>] poison, align 16

define amdgpu_kernel void @transposed(ptr addrspace(1) %data) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr <4 x i16>, ptr addrspace(1) %data, i32 %lane
  %row = load <4 x i16>, ptr addrspace(1) %own
  %slot = getelementptr <4 x i16>, ptr addrspace(3) @tile, i32 %lane
  store <4 x i16> %row, ptr addrspace(3) %slot
  fence syncscope("wavefront") acq_rel
  %column = call <4 x i16> @llvm.amdgcn.ds.read.tr16.b64.v4i16(ptr addrspace(3) %slot)
  store <4 x i16> %column, ptr addrspace(1) %own
  ret void
}
