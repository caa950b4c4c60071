; An instruction whose second result is used must not be folded to a constant.
; RUN: main i32[2]
; EXPECT: 0x40400000 0

kernel @main(%out: p1) {
  %scaled: f32 = div_scale 3.0, 2.0, true
  %flag: i1 = result.1 %scaled
  %word: i32 = zext %flag
  store %out, %scaled
  %next: p1 = ptr_add %out, 4
  store %next, %word
  return
}
