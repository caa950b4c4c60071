; Loads under a condition take no branch, and the other lanes neither load nor lose their value.
; The third falls back on what the first gave, so three loads take two waits.
; The buffer has no elements for the lanes that must not load.
; RUN: guarded block=8 i32[8] i32[10]=iota
; EXPECT: 2 5 9 13 114 10 10 10
; RUN: guarded block=64 i32[64] i32[10]=edges
; CHECK-NOT: saveexec
; CHECK-NOT: s_cbranch
; CHECK-COUNT-3: global_load
; CHECK-COUNT-2(gfx1100): vmcnt

kernel @guarded(%out: p1 [align=16, noalias], %in: p1 [align=16, noalias]) {
  %id: i32 = workitem_id.x
  %wide: i64 = zext %id
  %offset: i64 = shl %wide, 2
  %place: p1 = ptr_add %in, %offset
  %is_low: i1 = icmp.ult %id, 4
  branch %is_low, pair, after_pair(100, 7, 3)
pair:
  %both: i32x2 = load %place [align=4]
  %x: i32 = extract %both, 0
  %y: i32 = extract %both, 1
  jump after_pair(%x, %y, %x)
after_pair(%a: i32, %b: i32, %again: i32):
  %is_high: i1 = icmp.ugt %id, 4
  branch %is_high, after_byte(-100), byte
byte:
  %narrow: i8 = load %place
  jump after_byte(%narrow)
after_byte(%c: i8):
  %is_first: i1 = icmp.eq %id, 0
  branch %is_first, word, done(%again)
word:
  %next: p1 = ptr_add %in, 4
  %one: i32 = load %next [align=4]
  jump done(%one)
done(%d: i32):
  %signed: i32 = sext %c
  %ab: i32 = add %a, %b
  %cd: i32 = add %signed, %d
  %sum: i32 = add %ab, %cd
  %to: p1 = ptr_add %out, %offset
  store %to, %sum [align=4]
  return
}
