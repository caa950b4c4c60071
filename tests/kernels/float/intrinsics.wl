; Float instructions that are exact, and that the IR names directly.
; EACH: T R N FILL ULPS = f32 f32 8 edges 0
; INCLUDE: ../map.inc

function @op(%a: f32, %b: f32, %c: f32) -> f32x8 [always_inline] {
  %median: f32 = fmed3 %a, %b, %c
  %fraction: f32 = hw.fract %a
  %mantissa: f32 = hw.frexp_mant %b
  %numerator: f32 = div_scale %a, %b, true
  %rescale: i1 = result.1 %numerator
  %denominator: f32 = div_scale %a, %b, false
  %fused: f32 = div_fmas %a, %b, %c, %rescale
  %fixed: f32 = div_fixup %c, %b, %a
  %pair: f16x2 = cvt_pk_rtz %a, %b
  %high: f16 = extract %pair, 1
  %cut: f32 = fpext %high
  %all: f32x8 = vector %median, %fraction, %mantissa, %numerator, %denominator, %fused, %fixed, %cut
  return %all
}
