; Loads that go straight to LDS, a dword for each lane.
; TARGETS: gfx942 gfx950
; RUN: stage block=64 i32[128] i32[66]=edges

global @lds: p3 [size=520]

kernel @stage(%out: p1, %in: p1) {
  %id: i32 = workitem_id.x
  %offset: i32 = shl %id, 2
  %reversed: i32 = xor %offset, 252
  %wide: i64 = zext %reversed
  %from: p1 = ptr_add %in, %wide
  global_load_lds %from, @lds, 4, 4, 0
  %resource: p8 = make_buffer_rsrc %in, 0, i64 200, 0x27000
  %second: p3 = ptr_add @lds, 264
  buffer_load_lds %resource, %second, 4, %offset, 0, 0, 0
  waitcnt 0
  barrier
  %own: p3 = ptr_add @lds, %offset
  %to_a: p3 = ptr_add %own, 4
  %to_b: p3 = ptr_add %own, 264
  %a: i32 = load %to_a
  %b: i32 = load %to_b
  %both: i32x2 = vector %a, %b
  %row: i64 = shl %wide, 1
  %to: p1 = ptr_add %out, %row
  store %to, %both
  return
}
