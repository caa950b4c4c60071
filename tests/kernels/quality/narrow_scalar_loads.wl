; RDNA 4 reads uniform bytes and halves through the scalar cache.
; RUN: read grid=5 i32[5*2] i16[8]=edges
; CHECK(gfx1201): s_load_i16
; CHECK-NOT(gfx1201): global_load

kernel @read(%out: p1 [noalias], %in: p1 [noalias]) {
  %id: i32 = workgroup_id.x
  %index: i64 = zext %id
  %offset: i64 = shl %index, 1
  %to_half: p1 = ptr_add %in, %offset
  %before_byte: p1 = ptr_add %in, %index
  %to_byte: p1 = ptr_add %before_byte, 3
  %half: i16 = load %to_half
  %byte: i8 = load %to_byte
  %signed: i32 = sext %half
  %unsigned: i32 = zext %byte
  %both: i32x2 = vector %signed, %unsigned
  %row: i64 = shl %index, 3
  %to: p1 = ptr_add %out, %row
  store %to, %both
  return
}
