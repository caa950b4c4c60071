; Constant tables, a pointer in one, and a variable.
; RUN: lookup block=4 i32[4]
; EXPECT: 47 -13 37 17

global @table: p4 [constant] = i16 10, 20, 30, -20, 40
global @entry: p4 [constant] = @table [plus=8]
global @bias: p1 = i32 7

kernel @lookup(%out: p1) {
  %id: i32 = workitem_id.x
  %index: i64 = zext %id
  %last: p4 = load @entry
  %is_last: i1 = icmp.eq %id, 3
  %step: i64 = select %is_last, 4, %index
  %back: i64 = mul %step, -2
  %from: p4 = ptr_add %last, %back
  %narrow: i16 = load %from
  %value: i32 = sext %narrow
  %bias: i32 = load @bias
  %sum: i32 = add %value, %bias
  %offset: i64 = shl %index, 2
  %to: p1 = ptr_add %out, %offset
  store %to, %sum
  return
}
