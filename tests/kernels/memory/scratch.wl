; A private array with run-time indices, filled by `memset` and shifted by `memmove`.
; RUN: histogram block=66 i32[66*40] i32[66*8]=0..40

kernel @histogram(%out: p1, %in: p1) {
  %bins: p5 = alloca 160
  memset %bins, 0, 160 [align=4]
  %id: i32 = workitem_id.x
  %index: i64 = zext %id
  %row: i64 = shl %index, 5
  %first: p1 = ptr_add %in, %row
  jump count(%first, 0)
count(%next: p1, %i: i32):
  %bin: i32 = load %next
  %offset: i32 = shl %bin, 2
  %slot: p5 = ptr_add %bins, %offset
  %old: i32 = load %slot
  %done: i32 = add %i, 1
  %new: i32 = add %old, %done
  store %slot, %new
  %after: p1 = ptr_add %next, 4
  %more: i1 = icmp.ult %done, 8
  branch %more, count(%after, %done), end
end:
  %second: p5 = ptr_add %bins, 4
  memmove %second, %bins, %offset [align=4]
  %out_row: i64 = mul %index, 160
  %to: p1 = ptr_add %out, %out_row
  memcpy %to, %bins, 160 [align=4]
  return
}
