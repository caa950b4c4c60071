; Arithmetic and logic at each width.
; EACH: T R = i8 i8 | i16 i16 | i32 i32 | i64 i64 | i128 i128
; EACH: N FILL ULPS = 22 edges 0
; INCLUDE: ../map.inc

function @op(%a: ${T}, %b: ${T}, %c: ${T}) -> ${T}x22 [always_inline] {
  %add: ${T} = add %a, %b
  %sub: ${T} = sub %a, %b
  %mul: ${T} = mul %a, %b
  %umul_high: ${T} = umul_high %a, %b
  %smul_high: ${T} = smul_high %a, %b
  %and: ${T} = and %a, %b
  %or: ${T} = or %a, %b
  %xor: ${T} = xor %a, %b
  %smin: ${T} = smin %a, %b
  %smax: ${T} = smax %a, %b
  %umin: ${T} = umin %a, %b
  %umax: ${T} = umax %a, %b
  %uadd_sat: ${T} = uadd_sat %a, %b
  %sadd_sat: ${T} = sadd_sat %a, %b
  %usub_sat: ${T} = usub_sat %a, %b
  %ssub_sat: ${T} = ssub_sat %a, %b
  %abs: ${T} = abs %a
  %mad: ${T} = add %mul, %c
  %sum: ${T} = add %add, %c
  %not_a: ${T} = xor %a, -1
  %and_not: ${T} = and %not_a, %c
  %blend: ${T} = or %and, %and_not
  %clamped: ${T} = smin %smax, %c
  %all: ${T}x22 = vector %add, %sub, %mul, %umul_high, %smul_high, %and, %or, %xor, %smin, %smax, %umin, %umax,
    %uadd_sat, %sadd_sat, %usub_sat, %ssub_sat, %abs, %mad, %sum, %and_not, %blend, %clamped
  return %all
}
