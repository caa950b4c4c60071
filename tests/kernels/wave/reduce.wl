; Reductions over the active lanes.
; EACH: T R = i32 i32 | i64 i64
; EACH: N FILL ULPS = 9 edges 0
; INCLUDE: ../map.inc

function @op(%a: ${T}, %b: ${T}, %c: ${T}) -> ${T}x9 [always_inline] {
  %add: ${T} = wave_reduce.add %a, 0
  %sub: ${T} = wave_reduce.sub %a, 0
  %and: ${T} = wave_reduce.and %a, 0
  %or: ${T} = wave_reduce.or %a, 0
  %xor: ${T} = wave_reduce.xor %a, 0
  %smin: ${T} = wave_reduce.smin %a, 0
  %smax: ${T} = wave_reduce.smax %a, 0
  %umin: ${T} = wave_reduce.umin %a, 0
  %umax: ${T} = wave_reduce.umax %a, 0
  %all: ${T}x9 = vector %add, %sub, %and, %or, %xor, %smin, %smax, %umin, %umax
  return %all
}
