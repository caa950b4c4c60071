; Nested branches, one of which skips a join.
; EACH: T R N FILL ULPS = i32 i32 2 0..24 0
; INCLUDE: ../map.inc

function @op(%a: i32, %b: i32, %c: i32) -> i32x2 [always_inline] {
  %less: i1 = icmp.ult %a, %b
  branch %less, left, right
left:
  %odd: i1 = trunc %c
  branch %odd, divide, join(%a)
divide:
  %quotient: i32 = udiv 1000, %b
  %big: i1 = icmp.ugt %quotient, 60
  branch %big, end(%quotient, 1), join(%quotient)
right:
  %divisor: i32 = add %c, 1
  %rest: i32 = urem %a, %divisor
  jump join(%rest)
join(%value: i32):
  %product: i32 = mul %value, %c
  jump end(%product, 2)
end(%x: i32, %y: i32):
  %all: i32x2 = vector %x, %y
  return %all
}
