; Calls under divergence, with values of many types, several results, and values that live across them.
; EACH: T R N FILL ULPS = i32 i32 4 edges 0
; INCLUDE: ../map.inc

function @op(%a: i32, %b: i32, %c: i32) -> i32x4 [always_inline] {
  %less: i1 = icmp.slt %a, %b
  %kept: i32 = mul %a, %c
  branch %less, call, end(0, 1)
call:
  %wide: i64 = sext %a
  %byte: i8 = trunc %b
  %odd: i1 = trunc %c
  %many: i32x3 = vector %a, %b, %c
  %mixed: i64 = call @mix(%wide, %byte, %odd, %many)
  %flag: i1 = result.1 %mixed
  %high: i64 = lshr %mixed, 20
  %narrow: i32 = trunc %high
  %mask: i32 = sext %flag
  jump end(%narrow, %mask)
end(%x: i32, %y: i32):
  %z: i32 = call @square(%x)
  %all: i32x4 = vector %x, %y, %z, %kept
  return %all
}

function @mix(%wide: i64, %byte: i8, %odd: i1, %many: i32x3) -> i64, i1 [never_inline] {
  branch %odd, early, late
early:
  return %wide, false
late:
  %last: i32 = extract %many, 2
  %squared: i32 = call @square(%last)
  %factor: i64 = zext %squared
  %product: i64 = mul %wide, %factor
  %negative: i1 = icmp.slt %byte, 0
  return %product, %negative
}

function @square(%x: i32) -> i32 [never_inline] {
  %squared: i32 = mul %x, %x
  return %squared
}
