; Conversions between floats, shown as f64.
; EACH: FILL = edges | moderate
; EACH: T R N ULPS = f64 f64 5 0
; INCLUDE: ../map.inc

function @op(%a: f64, %b: f64, %c: f64) -> f64x5 [always_inline] {
  %single: f32 = fptrunc %a
  %of_single: f64 = fpext %single
  %f16_once: f16 = fptrunc %a
  %of_f16_once: f64 = fpext %f16_once
  %f16_twice: f16 = fptrunc %single
  %of_f16_twice: f64 = fpext %f16_twice
  %bf16_once: bf16 = fptrunc %a
  %of_bf16_once: f64 = fpext %bf16_once
  %bf16_twice: bf16 = fptrunc %single
  %of_bf16_twice: f64 = fpext %bf16_twice
  %all: f64x5 = vector %of_single, %of_f16_once, %of_f16_twice, %of_bf16_once, %of_bf16_twice
  return %all
}
