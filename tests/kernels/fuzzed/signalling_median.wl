; What the median of a signalling NaN is depends on the IEEE bit of MODE, so it is left to the instruction.
; CHECK: v_med3_

kernel @main(%out: p1) {
  %median: f32 = fmed3 0.0, 1.0, 0x7f800001
  store %out, %median
  return
}
