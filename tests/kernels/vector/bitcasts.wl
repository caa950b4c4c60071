; The same bits, cut in different ways.
; EACH: T R N FILL ULPS = i64 i64 3 edges 0
; INCLUDE: ../map.inc

function @op(%a: i64, %b: i64, %c: i64) -> i64x3 [always_inline] {
  %v: i64x3 = vector %a, %b, %c
  %bytes: i8x24 = bitcast %v
  %byte: i8 = extract %bytes, 13
  %changed: i8x24 = insert %bytes, %byte, 2
  %halves: i16x12 = bitcast %changed
  %doubled: i16x12 = add %halves, %halves
  %odd: i24x8 = bitcast %doubled
  %piece: i24 = extract %odd, 5
  %of_piece: i64 = zext %piece
  %back: i64x3 = bitcast %doubled
  %first: i64 = extract %back, 0
  %last: i64 = extract %back, 2
  %all: i64x3 = vector %of_piece, %first, %last
  return %all
}
