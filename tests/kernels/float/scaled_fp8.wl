; Conversions of pairs of 8-bit floats with a scale, through each wider type.
; EACH: T R N FILL ULPS = f32 f32 2 moderate 0
; TARGETS: gfx950
; INCLUDE: ../map.inc

function @op(%a: f32, %b: f32, %scale: f32) -> f32x2 [always_inline] {
  %zeros: i16x2 = vector 0, 0
  %from_floats: i16x2 = cvt_scaled_fp8_f32 %zeros, %a, %b, %scale, true
  %first: i32 = bitcast %from_floats
  %halves: f16x2 = cvt_scaled_f16_fp8 %first, 4.0, true
  %from_halves: i16x2 = cvt_scaled_bf8_f16 %from_floats, %halves, 0.5, false
  %second: i32 = bitcast %from_halves
  %short: bf16x2 = cvt_scaled_bf16_bf8 %second, %scale, false
  %from_short: i16x2 = cvt_scaled_fp8_bf16 %from_halves, %short, 8.0, true
  %third: i32 = bitcast %from_short
  %floats: f32x2 = cvt_scaled_f32_fp8 %third, 1.0, true
  return %floats
}
