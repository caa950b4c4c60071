; LDS accesses beyond the reach of a pair's offsets are paired from a base that they share.
; RUN: exchange block=32 i32[32*4] i32[32]=edges
; CHECK-COUNT-2(rdna+wave32): ds_load_2addr_b32
; CHECK-COUNT-2(cdna): ds_read2_b32
; TARGETS: gfx1100 gfx1201 cdna

global @lds: p3 [size=8192]

kernel @exchange(%out: p1, %in: p1) {
  %id: i32 = workitem_id.x
  %offset: i32 = shl %id, 2
  %wide: i64 = zext %offset
  %from: p1 = ptr_add %in, %wide
  %value: i32 = load %from
  %inverse: i32 = xor %value, -1
  %own: p3 = ptr_add @lds, %offset
  %to_a: p3 = ptr_add %own, 5124
  %to_b: p3 = ptr_add %own, 5252
  %to_c: p3 = ptr_add %own, 5380
  %to_d: p3 = ptr_add %own, 5508
  store %to_a, %value
  store %to_b, %id
  store %to_c, %inverse
  store %to_d, %offset
  fence [acq_rel, scope=workgroup]
  barrier
  %a: i32 = load %to_a
  %b: i32 = load %to_b
  %c: i32 = load %to_c
  %d: i32 = load %to_d
  %all: i32x4 = vector %d, %b, %c, %a
  %row: i64 = shl %wide, 2
  %to: p1 = ptr_add %out, %row
  store %to, %all
  return
}
