; A buffer atomic returns the old value in the registers of its data, which is still needed here.
; RUN: swap block=2 i32[6] i32[2]=5,6
; EXPECT: 5 7 7 6 9 8

kernel @swap(%out: p1, %cells: p1) {
  %id: i32 = workitem_id.x
  %buffer: p8 = make_buffer_rsrc %cells, 0, i32 8, 0x31027000
  %at: i32 = shl %id, 2
  %step: i32 = add %id, 2
  %first: i32 = buffer_atomic.add %step, %buffer, %at, 0, i32 0
  %second: i32 = buffer_cmpswap %step, 7, %buffer, %at, 0, i32 0
  %third: i32 = add %step, 5
  %all: i32x3 = vector %first, %second, %third
  %wide: i64 = zext %id
  %offset: i64 = mul %wide, 12
  %to: p1 = ptr_add %out, %offset
  store %to, %all [align=4]
  return
}
