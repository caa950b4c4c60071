; Elements by constant and by run-time indices.
; EACH: T R = i8 i8 | i16 i16 | i32 i32 | i64 i64
; EACH: N FILL ULPS = 7 edges 0
; INCLUDE: ../map.inc

function @op(%a: ${T}, %b: ${T}, %c: ${T}) -> ${T}x7 [always_inline] {
  %sum: ${T} = add %a, %b
  %v: ${T}x5 = vector %a, %b, 7, %sum, %c
  %narrow: i7 = trunc %c
  %wide: i32 = zext %narrow
  %index: i32 = urem %wide, 5
  %picked: ${T} = extract %v, %index
  %w: ${T}x5 = insert %v, -1, %index
  %x: ${T}x5 = insert %w, %picked, 1
  %y: ${T}x5 = add %x, %v
  %less: i1x5 = icmp.slt %y, %v
  %z: ${T}x5 = select %less, %y, %w
  %bits: i5 = bitcast %less
  %mask: ${T} = zext %bits
  %z0: ${T} = extract %z, 0
  %z1: ${T} = extract %z, 1
  %z2: ${T} = extract %z, 2
  %z3: ${T} = extract %z, 3
  %z4: ${T} = extract %z, 4
  %all: ${T}x7 = vector %picked, %mask, %z0, %z1, %z2, %z3, %z4
  return %all
}
