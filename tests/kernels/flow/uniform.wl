; A uniform loop loads through the scalar cache and leaves exec alone.
; RUN: total i32[1] i32[9]=iota i32=9
; EXPECT: 36
; CHECK: s_cbranch_scc
; CHECK-NOT: exec
; CHECK-NOT: global_load

kernel @total(%out: p1 [noalias], %in: p1 [noalias, readonly], %count: i32) {
  jump next(%in, 0, %count)
next(%from: p1, %before: i32, %left: i32):
  %value: i32 = load %from
  %sum: i32 = add %before, %value
  %after: p1 = ptr_add %from, 4
  %fewer: i32 = sub %left, 1
  %more: i1 = icmp.ne %fewer, 0
  branch %more, next(%after, %sum, %fewer), end
end:
  store %out, %sum
  return
}
