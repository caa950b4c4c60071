; Comparisons, overflow tests and logic on their results.
; EACH: T = i8 | i16 | i32 | i64 | i128
; EACH: R N FILL ULPS = i8 22 edges 0
; INCLUDE: ../map.inc

function @op(%a: ${T}, %b: ${T}, %c: ${T}) -> i8x22 [always_inline] {
  %is_eq: i1 = icmp.eq %a, %b
  %eq: i8 = zext %is_eq
  %is_ne: i1 = icmp.ne %a, %b
  %ne: i8 = zext %is_ne
  %is_ult: i1 = icmp.ult %a, %b
  %ult: i8 = zext %is_ult
  %is_ule: i1 = icmp.ule %a, %b
  %ule: i8 = zext %is_ule
  %is_ugt: i1 = icmp.ugt %a, %b
  %ugt: i8 = zext %is_ugt
  %is_uge: i1 = icmp.uge %a, %b
  %uge: i8 = zext %is_uge
  %is_slt: i1 = icmp.slt %a, %b
  %slt: i8 = zext %is_slt
  %is_sle: i1 = icmp.sle %a, %b
  %sle: i8 = zext %is_sle
  %is_sgt: i1 = icmp.sgt %a, %b
  %sgt: i8 = zext %is_sgt
  %is_sge: i1 = icmp.sge %a, %b
  %sge: i8 = zext %is_sge
  %is_uadd: i1 = overflow.uadd %a, %b
  %uadd: i8 = zext %is_uadd
  %is_sadd: i1 = overflow.sadd %a, %b
  %sadd: i8 = zext %is_sadd
  %is_usub: i1 = overflow.usub %a, %b
  %usub: i8 = zext %is_usub
  %is_ssub: i1 = overflow.ssub %a, %b
  %ssub: i8 = zext %is_ssub
  %is_umul: i1 = overflow.umul %a, %b
  %umul: i8 = zext %is_umul
  %is_smul: i1 = overflow.smul %a, %b
  %smul: i8 = zext %is_smul
  %is_negative: i1 = icmp.slt %c, 0
  %negative: i8 = zext %is_negative
  %is_both: i1 = and %is_ult, %is_negative
  %both: i8 = zext %is_both
  %is_either: i1 = or %is_slt, %is_uadd
  %either: i8 = zext %is_either
  %is_differ: i1 = xor %is_ult, %is_slt
  %differ: i8 = zext %is_differ
  %is_chosen: i1 = select %is_negative, %is_sgt, %is_ule
  %chosen: i8 = zext %is_chosen
  %mask: i8 = sext %is_uge
  %all: i8x22 = vector %eq, %ne, %ult, %ule, %ugt, %uge, %slt, %sle, %sgt, %sge, %uadd, %sadd, %usub, %ssub,
    %umul, %smul, %negative, %both, %either, %differ, %chosen, %mask
  return %all
}
