
; One matrix operation on small whole numbers, whose sums are exact in any order. The including file defines:
;   OP, CONTROLS  the operation, and the operands after the matrices, with the comma before them
;   IN, FILL, A   the inputs' elements, their pattern, and the type that holds them in a lane
;   OUT, C        the accumulators' elements, and the type that holds them
;   PERIOD        lanes that are this far apart hold the same inputs
; RUN: product block=64 ${OUT}[64*128]=-4..5 ${IN}[64*64]=${FILL}

kernel @product(%accumulators: p1, %inputs: p1) {
  %id: i32 = workitem_id.x
  %lane: i64 = zext %id
  %source: i64 = urem %lane, ${PERIOD}
  %offset: i64 = shl %source, 6
  %to_a: p1 = ptr_add %inputs, %offset
  %to_b: p1 = ptr_add %to_a, 32
  %a: ${A} = load %to_a
  %b: ${A} = load %to_b
  %row: i64 = shl %lane, 7
  %to_c: p1 = ptr_add %accumulators, %row
  %c: ${C} = load %to_c
  %d: ${C} = ${OP} %a, %b, %c ${CONTROLS}
  store %to_c, %d
  return
}
