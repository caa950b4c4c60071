; Denormal inputs are read as zero.
; EACH: T R = f16 f16 | f32 f32 | f64 f64
; EACH: INPUT = preserve-sign | positive-zero
; EACH: N FILL ULPS = 9 edges 0
; NO-LLVM: it has no modes for single instructions
; INCLUDE: ../map.inc

function @op(%a: ${T}, %b: ${T}, %c: ${T}) -> ${T}x9 [always_inline, input=${INPUT}] {
  %fadd: ${T} = fadd %a, %b
  %fsub: ${T} = fsub %a, %b
  %fmul: ${T} = fmul %a, %b
  %fdiv: ${T} = fdiv %a, %b
  %fma: ${T} = fma %a, %b, %c
  %sqrt: ${T} = sqrt %a
  %ceil: ${T} = ceil %a
  %fneg: ${T} = fneg %a
  %kept: ${T} = fadd %a, %b [input=ieee]
  %all: ${T}x9 = vector %fadd, %fsub, %fmul, %fdiv, %fma, %sqrt, %ceil, %fneg, %kept
  return %all
}
