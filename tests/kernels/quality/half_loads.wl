; Halves from apart in memory are loaded straight into one register, in either order.
; RUN: gather block=40 i16[40*4] i16[200]=edges
; CHECK(gfx1100): global_load_d16_hi_b16
; CHECK-NOT(gfx1100): v_perm_b32

kernel @gather(%out: p1 [noalias], %in: p1 [noalias]) {
  %id: i32 = workitem_id.x
  %index: i64 = zext %id
  %offset: i64 = shl %index, 1
  %to_a: p1 = ptr_add %in, %offset
  %to_b: p1 = ptr_add %to_a, 80
  %to_c: p1 = ptr_add %to_a, 160
  %to_d: p1 = ptr_add %to_a, 240
  %a: i16 = load %to_a
  %b: i16 = load %to_b
  %c: i16 = load %to_c
  %d: i16 = load %to_d
  %all: i16x4 = vector %a, %c, %d, %b
  %row: i64 = shl %index, 3
  %to: p1 = ptr_add %out, %row
  store %to, %all
  return
}
