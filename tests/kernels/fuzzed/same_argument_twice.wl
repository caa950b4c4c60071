; A 64-bit value that is both sources of an instruction, and must first move to an aligned pair of SGPRs, moves once.
; RUN: main i32[1] i32[1] i32[1] i32=7 i32=9 i64=5
; EXPECT: 10

kernel @main(%out: p1 [inreg], %a: p1 [inreg], %b: p1 [inreg], %c: i32 [inreg], %word: i32, %wide: i64) {
  %holds: i1 = icmp.uge %wide, %wide
  %bit: i32 = zext %holds
  %sum: i32 = add %bit, %word
  store %out, %sum
  return
}
