; Rounding down, -(a * b) is not (-a) * b, so MAD cannot take the negation.
; RUN: main f16[1] f16=0x3c01 f16=0x3c01
; EXPECT: 0xbc02

kernel @main(%out: p1, %a: f16, %b: f16) [f16_f64.denormal=preserve-sign, f16_f64.round=down] {
  %product: f16 = fmul %a, %b
  %difference: f16 = fsub 0.0, %product
  store %out, %difference
  return
}
