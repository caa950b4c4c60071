; Each rounding, named by the function and overridden by one instruction.
; EACH: T R = f16 f16 | f32 f32 | f64 f64
; EACH: ROUND = up | down | zero
; EACH: N FILL ULPS = 7 edges 0
; NO-LLVM: it has no such modes
; INCLUDE: ../map.inc

function @op(%a: ${T}, %b: ${T}, %c: ${T}) -> ${T}x7 [always_inline, round=${ROUND}] {
  %fadd: ${T} = fadd %a, %b
  %fmul: ${T} = fmul %a, %b
  %fdiv: ${T} = fdiv %a, %b
  %fma: ${T} = fma %a, %b, %c
  %sqrt: ${T} = sqrt %a
  %rint: ${T} = rint %a
  %nearest: ${T} = fadd %a, %b [round=nearest]
  %all: ${T}x7 = vector %fadd, %fmul, %fdiv, %fma, %sqrt, %rint, %nearest
  return %all
}
