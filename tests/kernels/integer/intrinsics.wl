; Byte and bit-field instructions.
; EACH: T R N FILL ULPS = i32 i32 13 edges 0
; INCLUDE: ../map.inc

function @op(%a: i32, %b: i32, %c: i32) -> i32x13 [always_inline] {
  %selectors: i32 = and %c, 0x0f0f0f0f
  %perm: i32 = perm %a, %b, %selectors
  %byte: i32 = and %c, 3
  %align_byte: i32 = align_byte %a, %b, %byte
  %ubfe: i32 = ubfe %a, %b, %c
  %offset: i32 = and %b, 15
  %width: i32 = and %c, 15
  %sbfe: i32 = sbfe %a, %offset, %width
  %mul_u24: i32 = mul_u24 %a, %b
  %mul_i24: i32 = mul_i24 %a, %b
  %sad_u8: i32 = sad_u8 %a, %b, %c
  %udot4: i32 = udot4 %a, %b, %c, false
  %udot4_clamped: i32 = udot4 %a, %b, %c, true
  %udot8: i32 = udot8 %a, %b, %c, false
  %sdot4: i32 = sdot4 %a, %b, %c, false
  %sdot4_clamped: i32 = sdot4 %a, %b, %c, true
  %sdot8: i32 = sdot8 %a, %b, %c, false
  %all: i32x13 = vector %perm, %align_byte, %ubfe, %sbfe, %mul_u24, %mul_i24, %sad_u8, %udot4, %udot4_clamped,
    %udot8, %sdot4, %sdot4_clamped, %sdot8
  return %all
}
