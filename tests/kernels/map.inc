
; Stores `@op(a, b, c)` for triples of inputs: once with a triple for each lane, and once with one for each workgroup,
; which the compiler sees as uniform. The including file defines `@op`, and these variables:
;   T, FILL  the inputs' type and their pattern
;   R, N     `@op` gives N elements of type R
;   ULPS     how far a result may be from the interpreter's
; RUN: lanes block=96 ${R}[96*${N}]~${ULPS} ${T}[96*3]=${FILL}
; RUN: groups grid=16 ${R}[16*${N}]~${ULPS} ${T}[16*3]=${FILL}

kernel @lanes(%out: p1 [noalias], %in: p1 [noalias]) {
  %id: i32 = workitem_id.x
  call @apply(%out, %in, %id)
  return
}

kernel @groups(%out: p1 [noalias], %in: p1 [noalias]) {
  %id: i32 = workgroup_id.x
  call @apply(%out, %in, %id)
  return
}

function @apply(%out: p1, %in: p1, %id: i32) [always_inline] {
  %index: i64 = zext %id
  %first: i64 = mul %index, 3
  %in_offset: i64 = mul %first, ${T.bytes}
  %to_a: p1 = ptr_add %in, %in_offset
  %to_b: p1 = ptr_add %to_a, ${T.bytes}
  %to_c: p1 = ptr_add %to_b, ${T.bytes}
  %a: ${T} = load %to_a
  %b: ${T} = load %to_b
  %c: ${T} = load %to_c
  %results: ${R}x${N} = call @op(%a, %b, %c)
  %slot: i64 = mul %index, ${N}
  %out_offset: i64 = mul %slot, ${R.bytes}
  %to_results: p1 = ptr_add %out, %out_offset
  store %to_results, %results [align=${R.bytes}]
  return
}
