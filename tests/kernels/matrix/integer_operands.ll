; LLVM puts each matrix's signedness before it. A's bytes are -1 and B's 255, so each of the 16 products is -255.
; TARGETS: gfx1100+wave32
; RUN: product block=32 i32[8]=80 i32=-1
; EXPECT: -4000 -4000

define amdgpu_kernel void @product(ptr addrspace(1) %out, i32 %bytes) {
  %first = insertelement <4 x i32> poison, i32 %bytes, i32 0
  %all = shufflevector <4 x i32> %first, <4 x i32> poison, <4 x i32> zeroinitializer
  %c = load <8 x i32>, ptr addrspace(1) %out
  %d = call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(
      i1 true, <4 x i32> %all, i1 false, <4 x i32> %all, <8 x i32> %c, i1 false)
  store <8 x i32> %d, ptr addrspace(1) %out
  ret void
}
