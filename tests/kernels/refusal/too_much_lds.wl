; Only gfx950 has more than 64 KiB of LDS.
; RUN: last i32[1] i32=100000
; EXPECT: 7
; ERROR(rdna gfx90a gfx942): LDS

global @lds: p3 [size=100004]

kernel @last(%out: p1, %offset: i32) {
  %cell: p3 = ptr_add @lds, %offset
  store %cell, 7 [volatile]
  %value: i32 = load %cell [volatile]
  store %out, %value
  return
}
