; The remainder is exact, however far apart the exponents are.
; EACH: T R = f16 f16 | bf16 bf16 | f32 f32 | f64 f64
; EACH: N FILL ULPS = 2 edges 0
; NO-LLVM: its remainder is not exact
; INCLUDE: ../map.inc

function @op(%a: ${T}, %b: ${T}, %c: ${T}) -> ${T}x2 [always_inline] {
  %frem: ${T} = frem %a, %b
  %of_three: ${T} = frem %c, 3.0
  %all: ${T}x2 = vector %frem, %of_three
  return %all
}
