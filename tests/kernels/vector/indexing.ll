; A long vector stays in registers: a uniform index takes relative moves, and a divergent one, here inside an else,
; takes selects.
; EACH: T N = i32 16 | i64 8 | i16 32 | i8 64 | i32 12
; RUN: uniform grid=8 block=40 ${T}[8*40*${N}]=edges i32[8]=0..7
; RUN: divergent grid=2 block=70 ${T}[2*70*${N}]=edges i32[70]=0..7
; CHECK(rdna): v_movrels_b32
; CHECK(rdna): v_movreld_b32
; CHECK(cdna): s_set_gpr_idx_on
; CHECK-NOT: scratch_load

define amdgpu_kernel void @uniform(ptr addrspace(1) %data, ptr addrspace(1) noalias readonly %indices) {
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %first = mul i32 %group, 40
  %id = add i32 %first, %lane
  %element = mul i32 %id, ${N}
  %at = getelementptr ${T}, ptr addrspace(1) %data, i32 %element
  %to_index = getelementptr i32, ptr addrspace(1) %indices, i32 %group
  %index = load i32, ptr addrspace(1) %to_index
  %vector = load <${N} x ${T}>, ptr addrspace(1) %at, align 4
  %old = extractelement <${N} x ${T}> %vector, i32 %index
  %new = add ${T} %old, 7
  %other = sub i32 ${N}, %index
  %place = sub i32 %other, 1
  %changed = insertelement <${N} x ${T}> %vector, ${T} %new, i32 %place
  store <${N} x ${T}> %changed, ptr addrspace(1) %at, align 4
  ret void
}

define amdgpu_kernel void @divergent(ptr addrspace(1) %data, ptr addrspace(1) %indices) {
entry:
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %first = mul i32 %group, 70
  %id = add i32 %first, %lane
  %element = mul i32 %id, ${N}
  %at = getelementptr ${T}, ptr addrspace(1) %data, i32 %element
  %to_index = getelementptr i32, ptr addrspace(1) %indices, i32 %lane
  %vector = load <${N} x ${T}>, ptr addrspace(1) %at, align 4
  %odd = trunc i32 %lane to i1
  br i1 %odd, label %then, label %else
then:
  %five = load volatile ${T}, ptr addrspace(1) %at
  %plain = insertelement <${N} x ${T}> %vector, ${T} %five, i32 5
  br label %end
else:
  %index = load i32, ptr addrspace(1) %to_index
  %old = extractelement <${N} x ${T}> %vector, i32 %index
  %other = sub i32 ${N}, %index
  %place = sub i32 %other, 1
  %moved = insertelement <${N} x ${T}> %vector, ${T} %old, i32 %place
  br label %end
end:
  %result = phi <${N} x ${T}> [ %plain, %then ], [ %moved, %else ]
  store <${N} x ${T}> %result, ptr addrspace(1) %at, align 4
  ret void
}
