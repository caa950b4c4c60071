; Each integer atomic, on cells that are a work-item's own.
; EACH: T FILL = i8 edges | i16 edges | i32 edges | i64 edges
; RUN: global block=40 ${T}[40*16] ${T}[40*16]=${FILL} ${T}[40]=${FILL}
; RUN: local block=40 ${T}[40*16] ${T}[40*16]=${FILL} ${T}[40]=${FILL}

global @lds: p3 [size=5120]

kernel @global(%olds: p1, %cells: p1, %in: p1) {
  %id: i32 = workitem_id.x
  %offset: i32 = mul %id, ${T.bytes}
  %row: i32 = mul %offset, 16
  %wide_offset: i64 = zext %offset
  %wide_row: i64 = zext %row
  %from: p1 = ptr_add %in, %wide_offset
  %x: ${T} = load %from
  %own: p1 = ptr_add %cells, %wide_row
  %to: p1 = ptr_add %olds, %wide_row
  %pointer: p0 = addrspacecast %own
  call @each(%to, %pointer, %x)
  return
}

kernel @local(%olds: p1, %cells: p1, %in: p1) {
  %id: i32 = workitem_id.x
  %offset: i32 = mul %id, ${T.bytes}
  %row: i32 = mul %offset, 16
  %wide_offset: i64 = zext %offset
  %wide_row: i64 = zext %row
  %from: p1 = ptr_add %in, %wide_offset
  %x: ${T} = load %from
  %own: p1 = ptr_add %cells, %wide_row
  %to: p1 = ptr_add %olds, %wide_row
  %shared: p3 = ptr_add @lds, %row
  %before: ${T}x16 = load %own [align=${T.bytes}]
  store %shared, %before [align=${T.bytes}]
  %pointer: p0 = addrspacecast %shared
  call @each(%to, %pointer, %x)
  %after: ${T}x16 = load %shared [align=${T.bytes}]
  store %own, %after [align=${T.bytes}]
  return
}

function @each(%olds: p1, %p0: p0, %x: ${T}) [always_inline] {
  %xchg: ${T} = atomic.xchg %p0, %x [relaxed, scope=agent]
  %p1: p0 = ptr_add %p0, ${T.bytes}
  %add: ${T} = atomic.add %p1, %x [relaxed, scope=agent]
  %p2: p0 = ptr_add %p1, ${T.bytes}
  %sub: ${T} = atomic.sub %p2, %x [relaxed, scope=agent]
  %p3: p0 = ptr_add %p2, ${T.bytes}
  %and: ${T} = atomic.and %p3, %x [relaxed, scope=agent]
  %p4: p0 = ptr_add %p3, ${T.bytes}
  %nand: ${T} = atomic.nand %p4, %x [relaxed, scope=agent]
  %p5: p0 = ptr_add %p4, ${T.bytes}
  %or: ${T} = atomic.or %p5, %x [relaxed, scope=agent]
  %p6: p0 = ptr_add %p5, ${T.bytes}
  %xor: ${T} = atomic.xor %p6, %x [relaxed, scope=agent]
  %p7: p0 = ptr_add %p6, ${T.bytes}
  %smax: ${T} = atomic.smax %p7, %x [relaxed, scope=agent]
  %p8: p0 = ptr_add %p7, ${T.bytes}
  %smin: ${T} = atomic.smin %p8, %x [relaxed, scope=agent]
  %p9: p0 = ptr_add %p8, ${T.bytes}
  %umax: ${T} = atomic.umax %p9, %x [relaxed, scope=agent]
  %p10: p0 = ptr_add %p9, ${T.bytes}
  %umin: ${T} = atomic.umin %p10, %x [relaxed, scope=agent]
  %p11: p0 = ptr_add %p10, ${T.bytes}
  %uinc_wrap: ${T} = atomic.uinc_wrap %p11, %x [relaxed, scope=agent]
  %p12: p0 = ptr_add %p11, ${T.bytes}
  %udec_wrap: ${T} = atomic.udec_wrap %p12, %x [relaxed, scope=agent]
  %p13: p0 = ptr_add %p12, ${T.bytes}
  %usub_cond: ${T} = atomic.usub_cond %p13, %x [relaxed, scope=agent]
  %p14: p0 = ptr_add %p13, ${T.bytes}
  %usub_sat: ${T} = atomic.usub_sat %p14, %x [relaxed, scope=agent]
  %p15: p0 = ptr_add %p14, ${T.bytes}
  %guess: ${T} = load %p15
  %expected: ${T} = umax %guess, %x
  %cmpxchg: ${T} = cmpxchg %p15, %expected, %x [seq_cst]
  %all: ${T}x16 = vector %xchg, %add, %sub, %and, %nand, %or, %xor, %smax, %smin, %umax, %umin, %uinc_wrap,
    %udec_wrap, %usub_cond, %usub_sat, %cmpxchg
  store %olds, %all [align=${T.bytes}]
  return
}
