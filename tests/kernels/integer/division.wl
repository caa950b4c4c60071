; Division by values and by constants. The divisor is made safe, since LLVM may trap on the rest.
; EACH: T R = i8 i8 | i16 i16 | i32 i32 | i64 i64
; EACH: N FILL ULPS = 16 edges 0
; INCLUDE: ../map.inc

function @op(%a: ${T}, %b: ${T}, %c: ${T}) -> ${T}x16 [always_inline] {
  %nonzero: ${T} = umax %b, 1
  %safe: ${T} = umin %nonzero, -2
  %udiv: ${T} = udiv %a, %nonzero
  %urem: ${T} = urem %a, %nonzero
  %sdiv: ${T} = sdiv %a, %safe
  %srem: ${T} = srem %a, %safe
  %udiv_7: ${T} = udiv %c, 7
  %udiv_10: ${T} = udiv %c, 10
  %udiv_16: ${T} = udiv %c, 16
  %udiv_minus_3: ${T} = udiv %c, -3
  %urem_3: ${T} = urem %c, 3
  %urem_32: ${T} = urem %c, 32
  %sdiv_7: ${T} = sdiv %c, 7
  %sdiv_8: ${T} = sdiv %c, 8
  %sdiv_minus_5: ${T} = sdiv %c, -5
  %sdiv_minus_4: ${T} = sdiv %c, -4
  %srem_9: ${T} = srem %c, 9
  %srem_4: ${T} = srem %c, 4
  %all: ${T}x16 = vector %udiv, %urem, %sdiv, %srem, %udiv_7, %udiv_10, %udiv_16, %udiv_minus_3, %urem_3,
    %urem_32, %sdiv_7, %sdiv_8, %sdiv_minus_5, %sdiv_minus_4, %srem_9, %srem_4
  return %all
}
