; Conversions to and from the 8-bit floats.
; EACH: T R N FILL ULPS = f32 f32 4 edges 0
; TARGETS: gfx942 gfx950 gfx1201
; INCLUDE: ../map.inc

function @op(%a: f32, %b: f32, %c: f32) -> f32x4 [always_inline] {
  %fp8: i32 = cvt_pk_fp8_f32 %a, %b, 0, false
  %both: i32 = cvt_pk_bf8_f32 %b, %c, %fp8, true
  %first: f32 = cvt_f32_fp8 %both, 0
  %second: f32 = cvt_f32_fp8 %both, 1
  %pair: f32x2 = cvt_pk_f32_bf8 %both, true
  %third: f32 = extract %pair, 0
  %fourth: f32 = extract %pair, 1
  %all: f32x4 = vector %first, %second, %third, %fourth
  return %all
}
