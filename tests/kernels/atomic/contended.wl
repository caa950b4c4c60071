; Every work-item updates the same cells, by an instruction or by a loop of its own.
; RUN: contend grid=2 block=80 i32[4]
; EXPECT: 6320 79 0x43200000 480

kernel @contend(%sum: p1) {
  %id: i32 = workitem_id.x
  %most: p1 = ptr_add %sum, 4
  %count: p1 = ptr_add %sum, 8
  %looped: p1 = ptr_add %sum, 12
  %0: i32 = atomic.add %sum, %id [relaxed, scope=agent]
  %1: i32 = atomic.umax %most, %id [acq_rel]
  %2: f32 = atomic.fadd %count, 1.0 [relaxed, scope=agent, no_fine_grained]
  %first: i32 = load %looped [relaxed, scope=agent]
  jump try(%first)
try(%expected: i32):
  %new: i32 = add %expected, 3
  %old: i32 = cmpxchg %looped, %expected, %new [seq_cst, scope=agent]
  %won: i1 = icmp.eq %old, %expected
  branch %won, end, try(%old)
end:
  return
}
