; A value of each size, at a small alignment, goes from global memory through LDS and scratch and back.
; EACH: V ALIGN = i8 1 | i16 1 | i24 1 | i32 2 | i16x3 2 | i64 4 | f32x3 4 | i8x15 1 | f64x2 8 | i32x7 4 | i64x5 8
; RUN: copy block=70 i8[70*48]=0x55 i8[70*48]=edges

global @lds: p3 [size=3360]

kernel @copy(%out: p1, %in: p1) {
  %id: i32 = workitem_id.x
  %start: i32 = mul %id, 48
  %offset: i32 = add %start, ${ALIGN}
  %wide: i64 = zext %offset
  %from: p1 = ptr_add %in, %wide
  %loaded: ${V} = load %from [align=${ALIGN}]
  %mine: p3 = ptr_add @lds, %offset
  store %mine, %loaded [align=${ALIGN}]
  fence [release, scope=workgroup]
  barrier
  fence [acquire, scope=workgroup]
  %mirrored: i32 = sub 3312, %start
  %row: p3 = ptr_add @lds, %mirrored
  %theirs: p3 = ptr_add %row, ${ALIGN}
  %shared: ${V} = load %theirs [align=${ALIGN}]
  %stack: p5 = alloca 48
  %slot: p5 = ptr_add %stack, ${ALIGN}
  store %slot, %shared [align=${ALIGN}, volatile]
  %kept: ${V} = load %slot [align=${ALIGN}, volatile]
  %to: p1 = ptr_add %out, %wide
  store %to, %kept [align=${ALIGN}]
  return
}
