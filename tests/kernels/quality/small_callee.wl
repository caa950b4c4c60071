; A small callee saves no register, and its `noalias` result does not hold up its loads.
; RUN: caller block=40 i32[40*2] i32[42]=edges
; CHECK-NOT: scratch_store
; CHECK: global_load
; CHECK: global_load
; CHECK: global_store

kernel @caller(%out: p1, %in: p1) {
  %id: i32 = workitem_id.x
  %index: i64 = zext %id
  %offset: i64 = shl %index, 2
  %row: i64 = shl %index, 3
  %from: p1 = ptr_add %in, %offset
  %to: p1 = ptr_add %out, %row
  call @scramble(%to, %from)
  return
}

function @scramble(%to: p1 [noalias], %from: p1) [never_inline] {
  %a: i32 = load %from
  %square: i32 = mul %a, %a
  store %to, %square
  %next: p1 = ptr_add %from, 8
  %b: i32 = load %next
  %mixed: i32 = xor %b, %square
  %beside: p1 = ptr_add %to, 4
  store %beside, %mixed
  return
}
