; Approximate functions, away from their zeros.
; EACH: T R = f16 f16 | f32 f32
; EACH: N FILL ULPS = 10 moderate 4
; INCLUDE: ../map.inc

function @op(%a: ${T}, %b: ${T}, %c: ${T}) -> ${T}x10 [always_inline] {
  %exp: ${T} = exp %a
  %exp2: ${T} = exp2 %a
  %exp10: ${T} = exp10 %a
  %above_one: ${T} = fadd %b, 1.5
  %log: ${T} = log %above_one
  %log2: ${T} = log2 %above_one
  %log10: ${T} = log10 %above_one
  %rcp: ${T} = hw.rcp %c
  %rsq: ${T} = hw.rsq %c
  %sqrt: ${T} = hw.sqrt %c
  %fract: ${T} = hw.fract %c
  %all: ${T}x10 = vector %exp, %exp2, %exp10, %log, %log2, %log10, %rcp, %rsq, %sqrt, %fract
  return %all
}
