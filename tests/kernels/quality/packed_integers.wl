; Pairs of 16-bit integers stay packed.
; EACH: OP OPCODE = add add_u16 | sub sub_u16 | mul mul_lo_u16 | smin min_i16 | smax max_i16 | umin min_u16 |
;   umax max_u16
; EACH: T R N FILL ULPS = i32 i32 2 edges 0
; INCLUDE: ../map.inc
; CHECK: v_pk_${OPCODE}

function @op(%a: i32, %b: i32, %c: i32) -> i32x2 [always_inline] {
  %x: i16x2 = bitcast %a
  %y: i16x2 = bitcast %b
  %z: i16x2 = bitcast %c
  %plain: i16x2 = ${OP} %x, %y
  %amounts: i16x2 = vector i16 3, i16 15
  %up: i16x2 = shl %x, %amounts
  %down: i16x2 = ashr %y, %amounts
  %cleared: i16x2 = lshr %z, %amounts
  %mixed: i16x2 = xor %up, %down
  %sum: i16x2 = add %mixed, %amounts
  %nested: i16x2 = ${OP} %sum, %cleared
  %first: i32 = bitcast %plain
  %second: i32 = bitcast %nested
  %both: i32x2 = vector %first, %second
  return %both
}
