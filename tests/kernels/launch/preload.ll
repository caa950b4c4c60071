; Leading `inreg` arguments arrive in SGPRs on CDNA. Launch bounds and the code object version reach the metadata.
; RUN: preloaded block=64 i32[64] i16=-3 i64=40 i32=500
; CHECK: .amdhsa_code_object_version 5
; CHECK(cdna): .amdhsa_user_sgpr_kernarg_preload_length 6

define amdgpu_kernel void @preloaded(ptr addrspace(1) inreg %out, i16 inreg %a, i64 inreg %b, i32 %c) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %wide = sext i16 %a to i32
  %narrow = trunc i64 %b to i32
  %product = mul i32 %wide, %lane
  %partial = add i32 %product, %narrow
  %sum = add i32 %partial, %c
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %sum, ptr addrspace(1) %to
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="1,64" "amdgpu-waves-per-eu"="8" }

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
