; A dynamic function rounds as its caller does, or as was last set.
; NO-LLVM: it has no such modes
; RUN: thirds f32[4] f32=3
; EXPECT: 0x3eaaaaab 0x3eaaaaaa 0x3eaaaaaa 0x3eaaaaab

kernel @thirds(%out: p1, %three: f32) [round=dynamic] {
  %at_start: f32 = call @reciprocal(%three)
  %down: f32 = call @reciprocal(%three) [round=down]
  set_rounding 0
  %zero: f32 = call @reciprocal(%three)
  %own: f32 = fdiv 1.0, %three [round=nearest]
  %all: f32x4 = vector %at_start, %down, %zero, %own
  store %out, %all
  return
}

function @reciprocal(%x: f32) -> f32 [never_inline, round=dynamic] {
  %result: f32 = fdiv 1.0, %x
  return %result
}
