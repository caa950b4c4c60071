; Comparisons and classes.
; EACH: T = f16 | bf16 | f32 | f64
; EACH: R N FILL ULPS = i8 20 edges 0
; INCLUDE: ../map.inc

function @op(%a: ${T}, %b: ${T}, %c: ${T}) -> i8x20 [always_inline] {
  %is_oeq: i1 = fcmp.oeq %a, %b
  %oeq: i8 = zext %is_oeq
  %is_ogt: i1 = fcmp.ogt %a, %b
  %ogt: i8 = zext %is_ogt
  %is_oge: i1 = fcmp.oge %a, %b
  %oge: i8 = zext %is_oge
  %is_olt: i1 = fcmp.olt %a, %b
  %olt: i8 = zext %is_olt
  %is_ole: i1 = fcmp.ole %a, %b
  %ole: i8 = zext %is_ole
  %is_one: i1 = fcmp.one %a, %b
  %one: i8 = zext %is_one
  %is_ord: i1 = fcmp.ord %a, %b
  %ord: i8 = zext %is_ord
  %is_uno: i1 = fcmp.uno %a, %b
  %uno: i8 = zext %is_uno
  %is_ueq: i1 = fcmp.ueq %a, %b
  %ueq: i8 = zext %is_ueq
  %is_ugt: i1 = fcmp.ugt %a, %b
  %ugt: i8 = zext %is_ugt
  %is_uge: i1 = fcmp.uge %a, %b
  %uge: i8 = zext %is_uge
  %is_ult: i1 = fcmp.ult %a, %b
  %ult: i8 = zext %is_ult
  %is_ule: i1 = fcmp.ule %a, %b
  %ule: i8 = zext %is_ule
  %is_une: i1 = fcmp.une %a, %b
  %une: i8 = zext %is_une
  %is_zero: i1 = fcmp.oeq %c, 0.0
  %zero: i8 = zext %is_zero
  %is_nan: i1 = fclass.3 %c
  %nan: i8 = zext %is_nan
  %is_infinite: i1 = fclass.516 %c
  %infinite: i8 = zext %is_infinite
  %is_denormal: i1 = fclass.144 %c
  %denormal: i8 = zext %is_denormal
  %is_negative: i1 = fclass.60 %c
  %negative: i8 = zext %is_negative
  %is_normal: i1 = fclass.264 %c
  %normal: i8 = zext %is_normal
  %all: i8x20 = vector %oeq, %ogt, %oge, %olt, %ole, %one, %ord, %uno, %ueq, %ugt, %uge, %ult, %ule, %une, %zero,
    %nan, %infinite, %denormal, %negative, %normal
  return %all
}
