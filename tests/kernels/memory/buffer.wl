; Past a buffer's range, loads give zero and stores are dropped.
; RUN: ranged block=8 i32[8]=9 i32[8]=1,2,3,4,5,6,7,8
; EXPECT: 13 15 17 10 10 10 9 9

kernel @ranged(%out: p1, %in: p1) {
  %id: i32 = workitem_id.x
  %offset: i32 = shl %id, 2
  %source: p8 = make_buffer_rsrc %in, 0, i64 12, 0x31027000
  %a: i32 = buffer_load %source, %offset, 0, 0
  %fat: p7 = addrspacecast %source
  %element: p7 = ptr_add %fat, %offset
  %b: i32 = load %element
  %is_inside: i1 = icmp.ne %b, 0
  %extra: i32 = zext %is_inside
  %twice: i32 = add %a, %b
  %sum: i32 = add %twice, %extra
  %value: i32 = add %sum, 10
  %destination: p8 = make_buffer_rsrc %out, 0, i64 24, 0x31027000
  buffer_store %value, %destination, %offset, 0, 0
  return
}
