; A DPP move becomes part of its user, unless a lane that it leaves alone would then get another result, or the
; opcode reverses its operands.
; EACH: T R N FILL ULPS = i32 i32 6 edges 0
; INCLUDE: ../map.inc
; CHECK: v_xor_b32_dpp
; CHECK-NOT: v_max_i32_dpp
; CHECK-NOT: rev_u32_dpp
; CHECK-NOT: rev_nc_u32_dpp

function @op(%a: i32, %b: i32, %c: i32) -> i32x6 [always_inline] {
  %zero_filled: i32 = update_dpp %c, %a, 0x111, 15, 15, true
  %first: i32 = xor %zero_filled, %b
  %zero_kept: i32 = update_dpp 0, %b, 0x103, 15, 15, false
  %second: i32 = sub %c, %zero_kept
  %identity: i32 = update_dpp -1, %c, 0x112, 10, 7, false
  %third: i32 = umin %a, %identity
  %no_identity: i32 = update_dpp 0, %a, 0x114, 13, 15, false
  %fourth: i32 = smax %no_identity, %c
  %bounded: i32 = update_dpp 0, %c, 0x118, 7, 15, true
  %fifth: i32 = or %b, %bounded
  %low: i32 = and %a, 255
  %float: f32 = uitofp %low
  %neighbour: f32 = update_dpp %float, %float, 0xb1, 15, 15, true
  %negated: f32 = fneg %neighbour
  %scaled: f32 = fmul %float, %negated
  %sixth: i32 = bitcast %scaled
  %all: i32x6 = vector %first, %second, %third, %fourth, %fifth, %sixth
  return %all
}
