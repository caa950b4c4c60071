; Halves from apart in LDS are loaded straight into one register, though a store stands between the loads.
; RUN: gather block=40 i16[40*2] i16[40]=edges
; CHECK(gfx1100): ds_load_u16_d16
; CHECK-NOT(gfx1100): v_perm_b32

global @shared: p3 [size=160, align=4]

kernel @gather(%out: p1 [noalias], %in: p1 [noalias]) {
  %id: i32 = workitem_id.x
  %offset: i32 = shl %id, 1
  %wide: i64 = zext %offset
  %from: p1 = ptr_add %in, %wide
  %half: i16 = load %from
  %own: p3 = ptr_add @shared, %offset
  %far: p3 = ptr_add %own, 80
  store %own, %half
  store %far, i16 7
  fence [acq_rel, scope=workgroup]
  barrier
  fence [acq_rel, scope=workgroup]
  %a: i16 = load %own
  store %own, i16 9
  %b: i16 = load %far
  %both: i16x2 = vector %b, %a
  %row: i64 = shl %wide, 1
  %to: p1 = ptr_add %out, %row
  store %to, %both
  return
}
