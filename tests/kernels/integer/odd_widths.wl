; Widths that no register has.
; EACH: W = i1 | i3 | i24 | i33 | i48
; EACH: T R N FILL ULPS = i64 i64 14 edges 0
; INCLUDE: ../map.inc

function @op(%a: i64, %b: i64, %c: i64) -> i64x14 [always_inline] {
  %x: ${W} = trunc %a
  %y: ${W} = trunc %b
  %narrow_add: ${W} = add %x, %y
  %add: i64 = zext %narrow_add
  %narrow_sub: ${W} = sub %x, %y
  %sub: i64 = sext %narrow_sub
  %narrow_mul: ${W} = mul %x, %y
  %mul: i64 = zext %narrow_mul
  %narrow_smin: ${W} = smin %x, %y
  %smin: i64 = sext %narrow_smin
  %narrow_umax: ${W} = umax %x, %y
  %umax: i64 = zext %narrow_umax
  %narrow_uadd_sat: ${W} = uadd_sat %x, %y
  %uadd_sat: i64 = zext %narrow_uadd_sat
  %narrow_ssub_sat: ${W} = ssub_sat %x, %y
  %ssub_sat: i64 = sext %narrow_ssub_sat
  %narrow_abs: ${W} = abs %x
  %abs: i64 = zext %narrow_abs
  %narrow_leading_zeros: ${W} = leading_zeros %x
  %leading_zeros: i64 = zext %narrow_leading_zeros
  %narrow_trailing_zeros: ${W} = trailing_zeros %x
  %trailing_zeros: i64 = zext %narrow_trailing_zeros
  %narrow_bit_reverse: ${W} = bit_reverse %x
  %bit_reverse: i64 = zext %narrow_bit_reverse
  %is_slt: i1 = icmp.slt %x, %y
  %slt: i64 = zext %is_slt
  %is_smul: i1 = overflow.smul %x, %y
  %smul: i64 = zext %is_smul
  %narrow_funnel: ${W} = funnel_left %x, %y, %narrow_add
  %funnel: i64 = zext %narrow_funnel
  %all: i64x14 = vector %add, %sub, %mul, %smin, %umax, %uadd_sat, %ssub_sat, %abs, %leading_zeros,
    %trailing_zeros, %bit_reverse, %slt, %smul, %funnel
  return %all
}
