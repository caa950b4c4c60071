; Byte order.
; EACH: T R = i16 i16 | i32 i32 | i64 i64 | i128 i128
; EACH: N FILL ULPS = 2 edges 0
; INCLUDE: ../map.inc

function @op(%a: ${T}, %b: ${T}, %c: ${T}) -> ${T}x2 [always_inline] {
  %swapped: ${T} = byte_swap %a
  %low: ${T} = and %swapped, 255
  %all: ${T}x2 = vector %swapped, %low
  return %all
}
