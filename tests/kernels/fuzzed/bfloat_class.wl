; No instruction classifies a bf16.
; RUN: main block=8 i32[8] i16[8]=0x7f81,0x7fc0,0xff80,0x8001,0x8000,0x0001,0x3f80,0x7f80
; EXPECT: 1 0 1 1 0 0 1 0

kernel @main(%out: p1, %in: p1) {
  %id: i32 = workitem_id.x
  %index: i64 = zext %id
  %from: i64 = shl %index, 1
  %source: p1 = ptr_add %in, %from
  %x: bf16 = load %source
  %is: i1 = fclass.277 %x
  %word: i32 = zext %is
  %to: i64 = shl %index, 2
  %place: p1 = ptr_add %out, %to
  store %place, %word
  return
}
