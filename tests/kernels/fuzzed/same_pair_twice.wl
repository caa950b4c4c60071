; A 64-bit constant that is both sources of an instruction must be read from one pair of SGPRs.
; RUN: main i64[1]
; EXPECT: 1

kernel @main(%out: p1) {
  %holds: i1 = icmp.sle i64 70368744177663, i64 70368744177663
  %word: i64 = zext %holds
  store %out, %word
  return
}
