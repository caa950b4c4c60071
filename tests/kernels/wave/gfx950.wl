; Transposing loads, and rows that change places.
; TARGETS: gfx950
; RUN: exchange block=64 i32[64*8]=edges

global @lds: p3 [size=512]

kernel @exchange(%data: p1) {
  %id: i32 = workitem_id.x
  %index: i64 = zext %id
  %row: i64 = shl %index, 5
  %own: p1 = ptr_add %data, %row
  %pair: i32x2 = load %own
  %offset: i32 = shl %id, 3
  %cell: p3 = ptr_add @lds, %offset
  store %cell, %pair
  fence [acq_rel, scope=workgroup]
  %halves: i16x4 = ds_read_tr16 %cell
  %bytes: i32x2 = ds_read_tr8 %cell
  %a: i32 = extract %pair, 0
  %b: i32 = extract %pair, 1
  %a16: i32 = permlane16_swap %a, %b, false, false
  %b16: i32 = result.1 %a16
  %a32: i32 = permlane32_swap %a, %b, false, false
  %b32: i32 = result.1 %a32
  %swapped: i32x4 = vector %a16, %b16, %a32, %b32
  store %own, %swapped
  %to_halves: p1 = ptr_add %own, 16
  store %to_halves, %halves
  %to_bytes: p1 = ptr_add %own, 24
  store %to_bytes, %bytes
  return
}
