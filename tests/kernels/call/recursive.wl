; Recursion to a depth that differs by lane, with a pointer into the caller's frame.
; RUN: fibonacci block=9 i32[9]
; EXPECT: 0 1 1 2 3 5 8 13 21

kernel @fibonacci(%out: p1) {
  %id: i32 = workitem_id.x
  %slot: p5 = alloca 4
  call @into(%slot, %id)
  %value: i32 = load %slot
  %index: i64 = zext %id
  %offset: i64 = shl %index, 2
  %to: p1 = ptr_add %out, %offset
  store %to, %value
  return
}

function @into(%result: p5, %n: i32) {
  %slot: p5 = alloca 4
  %small: i1 = icmp.ult %n, 2
  branch %small, end(%n), split
split:
  %one_less: i32 = sub %n, 1
  %two_less: i32 = sub %n, 2
  call @into(%slot, %one_less)
  %a: i32 = load %slot
  call @into(%slot, %two_less)
  %b: i32 = load %slot
  %sum: i32 = add %a, %b
  jump end(%sum)
end(%value: i32):
  store %result, %value
  return
}
