; Arguments of each size, one by reference, and what the dispatch says of itself.
; RUN: arguments grid=2x3x2 block=4x2x3 i32[12] i8=-2 i16=-3 i64=0x500000004 f16=1 i32=6,7,8 lds=64
; EXPECT: -2 65533 5 15360 8 3 2 6 4 64 121 312

kernel @arguments(%out: p1, %a: i8, %b: i16, %c: i64, %d: f16, %record: p4 [byref=12, align=4]) {
  %x: i32 = workitem_id.x
  %y: i32 = workitem_id.y
  %z: i32 = workitem_id.z
  %item: i32 = call @digits(%x, %y, %z)
  %group_x: i32 = workgroup_id.x
  %group_y: i32 = workgroup_id.y
  %group_z: i32 = workgroup_id.z
  %group: i32 = call @digits(%group_x, %group_y, %group_z)
  %both: i32 = add %item, %group
  %is_last: i1 = icmp.eq %both, 433
  branch %is_last, write, end
write:
  %wide_a: i32 = sext %a
  %wide_b: i32 = zext %b
  %halves: i32x2 = bitcast %c
  %high_c: i32 = extract %halves, 1
  %bits_d: i16 = bitcast %d
  %wide_d: i32 = zext %bits_d
  %to_member: p4 = ptr_add %record, 8
  %member: i32 = load %to_member
  %hidden: p4 = implicit_arg_ptr
  %to_groups_y: p4 = ptr_add %hidden, 4
  %groups_y: i32 = load %to_groups_y
  %size_y: i32 = call @half_at(%hidden, 14)
  %packet: p4 = dispatch_ptr
  %to_items_z: p4 = ptr_add %packet, 20
  %items_z: i32 = load %to_items_z
  %size_x: i32 = call @half_at(%packet, 4)
  %to_lds: p4 = ptr_add %packet, 28
  %lds: i32 = load %to_lds
  %all: i32x12 = vector %wide_a, %wide_b, %high_c, %wide_d, %member, %groups_y, %size_y, %items_z, %size_x, %lds,
    %group, %item
  store %out, %all
  jump end
end:
  return
}

function @digits(%x: i32, %y: i32, %z: i32) -> i32 {
  %hundreds: i32 = mul %x, 100
  %tens: i32 = mul %y, 10
  %high: i32 = add %hundreds, %tens
  %sum: i32 = add %high, %z
  return %sum
}

function @half_at(%base: p4, %offset: i64) -> i32 {
  %address: p4 = ptr_add %base, %offset
  %half: i16 = load %address
  %value: i32 = zext %half
  return %value
}
