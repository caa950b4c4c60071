; Nested loops, with a break and a continue of each.
; EACH: T R N FILL ULPS = i32 i32 2 0..24 0
; INCLUDE: ../map.inc

function @op(%a: i32, %b: i32, %c: i32) -> i32x2 [always_inline] {
  jump outer(0, %c)
outer(%i: i32, %sum: i32):
  %next_i: i32 = add %i, 1
  %go_on: i1 = icmp.ult %i, %a
  branch %go_on, inner(0, %sum), end(%sum, -1)
inner(%j: i32, %acc: i32):
  %next_j: i32 = add %j, 1
  %scaled: i32 = mul %acc, 31
  %mixed: i32 = add %scaled, %next_j
  %hash: i32 = urem %mixed, 61
  %leave_both: i1 = icmp.eq %hash, 0
  branch %leave_both, end(%mixed, %j), stay
stay:
  %next_outer: i1 = icmp.ult %hash, 6
  branch %next_outer, outer(%next_i, %mixed), body
body:
  %skip: i1 = icmp.ugt %hash, 50
  branch %skip, inner(%next_j, %hash), latch
latch:
  %again: i1 = icmp.ult %j, %b
  branch %again, inner(%next_j, %mixed), after
after:
  %marked: i32 = xor %mixed, %j
  jump outer(%next_i, %marked)
end(%x: i32, %y: i32):
  %all: i32x2 = vector %x, %y
  return %all
}
