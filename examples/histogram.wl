wavelift 1

; Counts bytes by their lowest two bits: first in LDS for each workgroup, then in global memory.
global @counts: p3 [size=16]

kernel @histogram(%totals: p1, %bytes: p1 [readonly]) [workgroup_size=8x1x1] {
  %item: i32 = workitem_id.x
  %group: i32 = workgroup_id.x
  %owns_bin: i1 = icmp.ult %item, 4
  %own_offset: i32 = mul %item, 4
  %own_bin: p3 = ptr_add @counts, %own_offset
  branch %owns_bin, clear, count
clear:
  store %own_bin, 0
  jump count
count:
  call @synchronize()
  %first: i32 = mul %group, 8
  %id: i32 = add %first, %item
  %index: i64 = zext %id
  %from: p1 = ptr_add %bytes, %index
  %byte: i8 = load %from
  %value: i32 = zext %byte
  %bin: i32 = and %value, 3
  %offset: i32 = mul %bin, 4
  %cell: p3 = ptr_add @counts, %offset
  %before: i32 = atomic.add %cell, 1 [relaxed, scope=workgroup]
  call @synchronize()
  branch %owns_bin, publish, end
publish:
  %counted: i32 = load %own_bin
  %wide_offset: i64 = zext %own_offset
  %total: p1 = ptr_add %totals, %wide_offset
  %so_far: i32 = atomic.add %total, %counted [relaxed, scope=agent]
  jump end
end:
  return
}

function @synchronize() {
  fence [release, scope=workgroup]
  barrier
  fence [acquire, scope=workgroup]
  return
}
