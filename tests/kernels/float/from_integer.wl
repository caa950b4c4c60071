; Conversions round once.
; EACH: R = f16 | bf16 | f32 | f64
; EACH: T N FILL ULPS = i64 10 edges 0
; INCLUDE: ../map.inc

function @op(%a: i64, %b: i64, %c: i64) -> ${R}x10 [always_inline] {
  %s64: ${R} = sitofp %a
  %u64: ${R} = uitofp %a
  %narrow_1: i1 = trunc %b
  %s1: ${R} = sitofp %narrow_1
  %u1: ${R} = uitofp %narrow_1
  %narrow_8: i8 = trunc %b
  %s8: ${R} = sitofp %narrow_8
  %u8: ${R} = uitofp %narrow_8
  %narrow_16: i16 = trunc %b
  %s16: ${R} = sitofp %narrow_16
  %u16: ${R} = uitofp %narrow_16
  %narrow_32: i32 = trunc %b
  %s32: ${R} = sitofp %narrow_32
  %u32: ${R} = uitofp %narrow_32
  %all: ${R}x10 = vector %s64, %u64, %s1, %u1, %s8, %u8, %s16, %u16, %s32, %u32
  return %all
}
