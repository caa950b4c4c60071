; Storing what was just loaded from there does nothing, even where a buffer's range check applies; unless the place
; was written in between.
; RUN: copy block=8 i32[16]=edges
; CHECK-COUNT-1: buffer_load

kernel @copy(%data: p1) {
  %id: i32 = workitem_id.x
  %offset: i32 = shl %id, 3
  %next: i32 = add %offset, 4
  %resource: p8 = make_buffer_rsrc %data, 0, i64 48, 0x31027000
  %same: i32 = buffer_load %resource, %offset, 0, 0
  buffer_store %same, %resource, %offset, 0, 0
  %saved: i32 = buffer_load %resource, %next, 0, 0
  buffer_store %id, %resource, %next, 0, 0
  buffer_store %saved, %resource, %next, 0, 0
  %wide: i64 = zext %id
  %at: p1 = ptr_add %data, %wide
  store %at, i8 7
  return
}
