; Rounding to integers, and exponents.
; EACH: T R = f16 f16 | bf16 bf16 | f32 f32 | f64 f64
; EACH: N FILL ULPS = 9 edges 0
; INCLUDE: ../map.inc

function @op(%a: ${T}, %b: ${T}, %c: ${T}) -> ${T}x9 [always_inline] {
  %floor: ${T} = floor %a
  %ceil: ${T} = ceil %a
  %ftrunc: ${T} = ftrunc %a
  %round_even: ${T} = round_even %a
  %round: ${T} = round %a
  %rint: ${T} = rint %a
  %frexp_mantissa: ${T} = frexp_mantissa %a
  %exponent: i32 = frexp_exponent %b
  %ldexp: ${T} = ldexp %a, %exponent
  %as_float: ${T} = sitofp %exponent
  %all: ${T}x9 = vector %floor, %ceil, %ftrunc, %round_even, %round, %rint, %frexp_mantissa, %ldexp, %as_float
  return %all
}
