; A switch in a loop, with shared cases, a fall-through and an exit.
; EACH: T R N FILL ULPS = i32 i32 2 0..24 0
; INCLUDE: ../map.inc

function @op(%a: i32, %b: i32, %c: i32) -> i32x2 [always_inline] {
  jump head(%a, %b, 0)
head(%state: i32, %acc: i32, %count: i32):
  %next: i32 = add %count, 1
  %less: i32 = sub %state, 3
  switch %state,
    0: end(%acc, %count), 1: end(%c, %count), 2: triple, 3: triple, 5: shift(%acc), 11: head(4, %c, %next),
    17: shift(%c), -1: end(0, %count), 1000: never, default: head(%less, %acc, %next)
triple:
  %tripled: i32 = mul %acc, 3
  jump shift(%tripled)
shift(%value: i32):
  %shifted: i32 = shl %value, 2
  jump head(%less, %shifted, %next)
never:
  unreachable
end(%x: i32, %y: i32):
  %all: i32x2 = vector %x, %y
  return %all
}
