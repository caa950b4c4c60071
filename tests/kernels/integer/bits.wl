; Shifts, funnels and bit counts at each width.
; EACH: T R = i8 i8 | i16 i16 | i32 i32 | i64 i64 | i128 i128
; EACH: N FILL ULPS = 18 edges 0
; INCLUDE: ../map.inc

function @op(%a: ${T}, %b: ${T}, %c: ${T}) -> ${T}x18 [always_inline] {
  %amount: ${T} = urem %c, ${T.bits}
  %shl: ${T} = shl %a, %amount
  %lshr: ${T} = lshr %a, %amount
  %ashr: ${T} = ashr %a, %amount
  %shl_5: ${T} = shl %b, 5
  %lshr_5: ${T} = lshr %b, 5
  %ashr_5: ${T} = ashr %b, 5
  %top: ${T} = sub ${T.bits}, 3
  %shl_top: ${T} = shl %b, %top
  %lshr_top: ${T} = lshr %b, %top
  %ashr_top: ${T} = ashr %b, %top
  %left: ${T} = funnel_left %a, %b, %c
  %right: ${T} = funnel_right %a, %b, %c
  %rotated: ${T} = funnel_left %a, %a, 3
  %field: ${T} = and %lshr_5, 3
  %signed_field: ${T} = ashr %shl_5, 6
  %count_ones: ${T} = count_ones %a
  %leading_zeros: ${T} = leading_zeros %a
  %trailing_zeros: ${T} = trailing_zeros %a
  %bit_reverse: ${T} = bit_reverse %a
  %all: ${T}x18 = vector %shl, %lshr, %ashr, %shl_5, %lshr_5, %ashr_5, %shl_top, %lshr_top, %ashr_top, %left,
    %right, %rotated, %field, %signed_field, %count_ones, %leading_zeros, %trailing_zeros, %bit_reverse
  return %all
}
