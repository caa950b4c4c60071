; More arguments and results than there are registers for them.
; NO-LLVM: its spill code for gfx90a has a run of accesses that the emulator finds unsafe to replay
; RUN: swap block=33 i32[33*80]=edges

kernel @swap(%data: p1) {
  %id: i32 = workitem_id.x
  %index: i64 = zext %id
  %row: i64 = mul %index, 320
  %first: p1 = ptr_add %data, %row
  %second: p1 = ptr_add %first, 160
  %a: i32x40 = load %first
  %b: i32x40 = load %second
  %sum: i32x40 = call @sum_and_difference(%a, %b)
  %difference: i32x40 = result.1 %sum
  store %first, %sum
  store %second, %difference
  return
}

function @sum_and_difference(%a: i32x40, %b: i32x40) -> i32x40, i32x40 [never_inline] {
  %sum: i32x40 = add %a, %b
  %difference: i32x40 = sub %a, %b
  return %sum, %difference
}
