; The scaled MFMA with constant zero scales, which is how Triton and IREE multiply fp8 on gfx950.
; TARGETS: gfx950
; NO-LLVM: its targets lack the instruction
; RUN: product block=64 f32[64*4]=-4..5 i8[64*64]=0x38,0x40,0xb8,0x00,0x3c,0xc0,0x44
; CHECK: v_mfma_f32_16x16x128_f8f6f4

define amdgpu_kernel void @product(ptr addrspace(1) %sums, ptr addrspace(1) %inputs) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %to_a = getelementptr <16 x i32>, ptr addrspace(1) %inputs, i32 %lane
  %to_b = getelementptr i32, ptr addrspace(1) %to_a, i32 8
  %to_c = getelementptr <4 x float>, ptr addrspace(1) %sums, i32 %lane
  %a = load <8 x i32>, ptr addrspace(1) %to_a
  %b = load <8 x i32>, ptr addrspace(1) %to_b
  %c = load <4 x float>, ptr addrspace(1) %to_c
  %d = call <4 x float> @llvm.amdgcn.mfma.scale.f32.16x16x128.f8f6f4.v8i32.v8i32(<8 x i32> %a, <8 x i32> %b, <4 x float> %c, i32 0, i32 1, i32 0, i32 0, i32 0, i32 0)
  store <4 x float> %d, ptr addrspace(1) %to_c
  ret void
}
