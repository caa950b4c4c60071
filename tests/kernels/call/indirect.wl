; Function pointers from a table and from a choice.
; EACH: T R N FILL ULPS = i32 i32 2 edges 0
; INCLUDE: ../map.inc

global @table: p4 [constant] = @difference, @product, @with_id

function @op(%a: i32, %b: i32, %c: i32) -> i32x2 [always_inline] {
  %which: i32 = urem %c, 3
  %index: i64 = zext %which
  %offset: i64 = shl %index, 3
  %entry: p4 = ptr_add @table, %offset
  %listed: p0 = load %entry
  %x: i32 = call_indirect %listed(%a, %b)
  %odd: i1 = trunc %a
  %chosen: p0 = select %odd, @difference, @product
  %y: i32 = call_indirect %chosen(%x, %c)
  %all: i32x2 = vector %x, %y
  return %all
}

function @difference(%a: i32, %b: i32) -> i32 {
  %result: i32 = sub %a, %b
  return %result
}

function @product(%a: i32, %b: i32) -> i32 {
  %result: i32 = mul %a, %b
  return %result
}

function @with_id(%a: i32, %b: i32) -> i32 {
  %item: i32 = workitem_id.x
  %group: i32 = workgroup_id.x
  %id: i32 = add %item, %group
  %result: i32 = xor %a, %id
  return %result
}
