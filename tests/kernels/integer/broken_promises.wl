; A value whose promise is broken is poison, but that must not reach a result that does not depend on it.

; The quotients are found from %x alone, which made no promise.
; RUN: quotient i32[3] i32=-1
; EXPECT: 1 3 4
kernel @quotient(%out: p1, %x: i32) {
  %is_small: i1 = icmp.eq %x, 5
  %four_times: i32 = shl %x, 2 [nuw]
  %same: i32 = udiv %four_times, 4
  %first: i32 = select %is_small, %same, 1
  %top: i32 = lshr %x, 30
  %seventh: i32 = udiv %x, 7
  %twice: i32 = shl %x, 1 [nuw]
  %again: i32 = udiv %twice, 14
  %scale: i32 = lshr %seventh, 27
  %third: i32 = select %is_small, %again, %scale
  %all: i32x3 = vector %first, %top, %third
  store %out, %all [align=4]
  return
}

; Whatever `undef` is, a byte of it is less than 256.
; RUN: undefined_arm i32[1]=-1 i32=0
; EXPECT: 0
kernel @undefined_arm(%out: p1, %x: i32) {
  %byte: i32 = load %out [leading_zeros=24]
  %is_small: i1 = icmp.eq %x, 5
  %chosen: i32 = select %is_small, %byte, undef
  %masked: i32 = and %chosen, 255
  store %out, %masked [volatile]
  %stored: i32 = load %out [volatile]
  %high: i32 = lshr %stored, 8
  store %out, %high
  return
}
