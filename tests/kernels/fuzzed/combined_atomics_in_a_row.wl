; Combining the first atomic adds a branch that the analysis has not seen, just before the block of the second.
; RUN: main block=7 i32[2] i32=1
; EXPECT: 7 14

kernel @main(%out: p1, %count: i32) {
  %first: i32 = atomic.add %out, 1 [align=4, relaxed]
  %goes_on: i1 = icmp.ne %count, 0
  branch %goes_on, more, done
more:
  %next: p1 = ptr_add %out, 4
  %second: i32 = atomic.add %next, 2 [align=4, relaxed]
  jump done
done:
  return
}
