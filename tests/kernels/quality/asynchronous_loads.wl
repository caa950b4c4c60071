; A wait for a mark leaves the later loads to LDS in flight, and nothing else waits for them.
; TARGETS: gfx942 gfx950
; NO-LLVM: marks are newer than LLVM 22
; RUN: stage block=64 i32[128] i32[128]=edges
; CHECK: s_waitcnt vmcnt(1)
; CHECK: ds_read_b32
; CHECK: s_waitcnt vmcnt(0)
; CHECK: ds_read_b32

global @lds: p3 [size=512]

kernel @stage(%out: p1, %in: p1) {
  %id: i32 = workitem_id.x
  %offset: i32 = shl %id, 2
  %wide: i64 = zext %offset
  %first: p1 = ptr_add %in, %wide
  %second: p1 = ptr_add %first, 256
  %upper: p3 = ptr_add @lds, 256
  global_load_lds.async %first, @lds, 4, 0, 0
  async_mark
  global_load_lds.async %second, %upper, 4, 0, 0
  async_mark
  wait_async_mark 1
  %to_a: p3 = ptr_add @lds, %offset
  %a: i32 = load %to_a
  wait_async_mark 0
  %to_b: p3 = ptr_add %to_a, 256
  %b: i32 = load %to_b
  %both: i32x2 = vector %a, %b
  %row: i64 = shl %wide, 1
  %to: p1 = ptr_add %out, %row
  store %to, %both
  return
}
