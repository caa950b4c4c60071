; A tree of sums in dynamic LDS, after a static part, with a barrier in a loop.
; RUN: sum grid=2 block=256 lds=1024 i32[2] i32[512]=iota
; EXPECT: 32640 98176

global @total: p3 [size=4, align=4]
global @partial: p3 [size=0, external]

kernel @sum(%out: p1, %in: p1) [workgroup_size=256x1x1] {
  %item: i32 = workitem_id.x
  %group: i32 = workgroup_id.x
  %offset: i32 = shl %item, 2
  %start: i32 = shl %group, 10
  %position: i32 = add %start, %offset
  %wide: i64 = zext %position
  %from: p1 = ptr_add %in, %wide
  %value: i32 = load %from
  %mine: p3 = ptr_add @partial, %offset
  store %mine, %value
  jump level(512)
level(%span: i32):
  call @synchronize()
  %works: i1 = icmp.ult %offset, %span
  branch %works, add, next
add:
  %other: p3 = ptr_add %mine, %span
  %a: i32 = load %mine
  %b: i32 = load %other
  %sum: i32 = add %a, %b
  store %mine, %sum
  %is_last: i1 = icmp.eq %span, 4
  branch %is_last, publish, next
publish:
  store @total, %sum
  jump next
next:
  %half: i32 = lshr %span, 1
  %more: i1 = icmp.uge %half, 4
  branch %more, level(%half), end
end:
  call @synchronize()
  %total: i32 = load @total
  %index: i64 = zext %group
  %slot: i64 = shl %index, 2
  %to: p1 = ptr_add %out, %slot
  store %to, %total
  return
}

function @synchronize() {
  fence [release, scope=workgroup]
  barrier
  fence [acquire, scope=workgroup]
  return
}
