; Each float atomic, on cells that are a work-item's own.
; EACH: T FILL = f16 edges | bf16 edges | f32 edges | f64 edges
; RUN: global block=40 ${T}[40*7] ${T}[40*7]=${FILL} ${T}[40]=${FILL}
; RUN: local block=40 ${T}[40*7] ${T}[40*7]=${FILL} ${T}[40]=${FILL}

global @lds: p3 [size=2240]

kernel @global(%olds: p1, %cells: p1, %in: p1) {
  %id: i32 = workitem_id.x
  %offset: i32 = mul %id, ${T.bytes}
  %row: i32 = mul %offset, 7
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
  %row: i32 = mul %offset, 7
  %wide_offset: i64 = zext %offset
  %wide_row: i64 = zext %row
  %from: p1 = ptr_add %in, %wide_offset
  %x: ${T} = load %from
  %own: p1 = ptr_add %cells, %wide_row
  %to: p1 = ptr_add %olds, %wide_row
  %shared: p3 = ptr_add @lds, %row
  %before: ${T}x7 = load %own [align=${T.bytes}]
  store %shared, %before [align=${T.bytes}]
  %pointer: p0 = addrspacecast %shared
  call @each(%to, %pointer, %x)
  %after: ${T}x7 = load %shared [align=${T.bytes}]
  store %own, %after [align=${T.bytes}]
  return
}

function @each(%olds: p1, %p0: p0, %x: ${T}) [always_inline] {
  %xchg: ${T} = atomic.xchg %p0, %x [relaxed, scope=agent]
  %p1: p0 = ptr_add %p0, ${T.bytes}
  %fadd: ${T} = atomic.fadd %p1, %x [relaxed, scope=agent]
  %p2: p0 = ptr_add %p1, ${T.bytes}
  %fsub: ${T} = atomic.fsub %p2, %x [relaxed, scope=agent]
  %p3: p0 = ptr_add %p2, ${T.bytes}
  %fmax: ${T} = atomic.fmax %p3, %x [relaxed, scope=agent]
  %p4: p0 = ptr_add %p3, ${T.bytes}
  %fmin: ${T} = atomic.fmin %p4, %x [relaxed, scope=agent]
  %p5: p0 = ptr_add %p4, ${T.bytes}
  %fmaximum: ${T} = atomic.fmaximum %p5, %x [relaxed, scope=agent]
  %p6: p0 = ptr_add %p5, ${T.bytes}
  %fminimum: ${T} = atomic.fminimum %p6, %x [relaxed, scope=agent]
  %all: ${T}x7 = vector %xchg, %fadd, %fsub, %fmax, %fmin, %fmaximum, %fminimum
  store %olds, %all [align=${T.bytes}]
  return
}
