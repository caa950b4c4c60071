; Saturating conversions, and plain ones where they are defined.
; EACH: T = f16 | bf16 | f32 | f64
; EACH: R N FILL ULPS = i64 11 edges 0
; INCLUDE: ../map.inc

function @op(%a: ${T}, %b: ${T}, %c: ${T}) -> i64x11 [always_inline] {
  %narrow_s8: i8 = fptosi_sat %a
  %s8: i64 = zext %narrow_s8
  %narrow_u8: i8 = fptoui_sat %a
  %u8: i64 = zext %narrow_u8
  %narrow_s16: i16 = fptosi_sat %a
  %s16: i64 = zext %narrow_s16
  %narrow_u16: i16 = fptoui_sat %a
  %u16: i64 = zext %narrow_u16
  %narrow_s32: i32 = fptosi_sat %a
  %s32: i64 = zext %narrow_s32
  %narrow_u32: i32 = fptoui_sat %a
  %u32: i64 = zext %narrow_u32
  %s64: i64 = fptosi_sat %a
  %u64: i64 = fptoui_sat %a
  %plain_s64: i64 = fptosi %b
  %size: ${T} = fabs %b
  %plain_u64: i64 = fptoui %size
  %narrow_plain: i32 = fptosi %c
  %plain_s32: i64 = sext %narrow_plain
  %all: i64x11 = vector %s8, %u8, %s16, %u16, %s32, %u32, %s64, %u64, %plain_s64, %plain_u64, %plain_s32
  return %all
}
