; The correctly rounded operations.
; EACH: T R = f16 f16 | bf16 bf16 | f32 f32 | f64 f64
; EACH: N FILL ULPS = 19 edges 0
; INCLUDE: ../map.inc

function @op(%a: ${T}, %b: ${T}, %c: ${T}) -> ${T}x19 [always_inline] {
  %fadd: ${T} = fadd %a, %b
  %fsub: ${T} = fsub %a, %b
  %fmul: ${T} = fmul %a, %b
  %fdiv: ${T} = fdiv %a, %b
  %fmin: ${T} = fmin %a, %b
  %fmax: ${T} = fmax %a, %b
  %fminimum: ${T} = fminimum %a, %b
  %fmaximum: ${T} = fmaximum %a, %b
  %copysign: ${T} = copysign %a, %b
  %fma: ${T} = fma %a, %b, %c
  %sqrt: ${T} = sqrt %a
  %fneg: ${T} = fneg %a
  %fabs: ${T} = fabs %a
  %canonicalize: ${T} = canonicalize %a
  %modified: ${T} = fmul %fneg, %fabs
  %sum: ${T} = fadd %fmul, %c
  %reciprocal: ${T} = fdiv 1.0, %c
  %half: ${T} = fmul %c, 0.5
  %literal: ${T} = fadd %c, 2.75
  %all: ${T}x19 = vector %fadd, %fsub, %fmul, %fdiv, %fmin, %fmax, %fminimum, %fmaximum, %copysign, %fma, %sqrt,
    %fneg, %fabs, %canonicalize, %modified, %sum, %reciprocal, %half, %literal
  return %all
}
