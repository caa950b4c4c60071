; Arithmetic on vectors, some of which the hardware does in pairs.
; EACH: T R = f16 f16 | bf16 bf16 | f32 f32 | f64 f64
; EACH: N FILL ULPS = 9 edges 0
; INCLUDE: ../map.inc

function @op(%a: ${T}, %b: ${T}, %c: ${T}) -> ${T}x9 [always_inline] {
  %u: ${T}x3 = vector %a, %b, %c
  %v: ${T}x3 = vector %c, %a, 2.0
  %negated: ${T}x3 = fneg %v
  %product: ${T}x3 = fmul %u, %negated
  %sum: ${T}x3 = fadd %product, %v
  %fused: ${T}x3 = fma %u, %v, %sum
  %least: ${T}x3 = fmin %u, %v
  %sum0: ${T} = extract %sum, 0
  %sum1: ${T} = extract %sum, 1
  %sum2: ${T} = extract %sum, 2
  %fused0: ${T} = extract %fused, 0
  %fused1: ${T} = extract %fused, 1
  %fused2: ${T} = extract %fused, 2
  %least0: ${T} = extract %least, 0
  %least1: ${T} = extract %least, 1
  %least2: ${T} = extract %least, 2
  %all: ${T}x9 = vector %sum0, %sum1, %sum2, %fused0, %fused1, %fused2, %least0, %least1, %least2
  return %all
}
