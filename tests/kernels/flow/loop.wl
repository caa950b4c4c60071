; A loop whose parameters change places, and whose counter and condition are used after it.
; EACH: T R N FILL ULPS = i32 i32 2 0..24 0
; INCLUDE: ../map.inc

function @op(%a: i32, %b: i32, %c: i32) -> i32x2 [always_inline] {
  jump head(0, %b, %c)
head(%i: i32, %p: i32, %q: i32):
  %x: i32 = add %i, 1
  %third: i32 = urem %i, 3
  %flag: i1 = icmp.eq %third, 0
  %more: i1 = icmp.ult %x, %a
  branch %more, head(%x, %q, %p), end
end:
  %y: i32 = select %flag, %p, %i
  %all: i32x2 = vector %x, %y
  return %all
}
