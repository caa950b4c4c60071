; Cross-lane operations of every target, on whole waves and on the partial one at the end.
; EACH: T R N FILL ULPS = i32 i32 16 edges 0
; INCLUDE: ../map.inc

function @op(%a: i32, %b: i32, %c: i32) -> i32x16 [always_inline] {
  %low: i32 = mbcnt_lo -1, 0
  %lane: i32 = mbcnt_hi -1, %low
  %first: i32 = read_first_lane %a
  %lowest: i32 = read_lane %b, 0
  %written: i32 = write_lane %first, 0, %c
  %odd: i1 = trunc %a
  %mask: i64 = ballot %odd
  %ones: i32 = trunc %mask
  %address: i32 = and %b, 124
  %gathered: i32 = ds_bpermute %address, %a
  %scattered: i32 = ds_permute %address, %a
  %swapped: i32 = ds_swizzle %a, 0x041f
  %quad: i32 = ds_swizzle %a, 0x801b
  %dpp_quad: i32 = update_dpp %c, %a, 0x4e, 15, 15, false
  %dpp_left: i32 = update_dpp %c, %a, 0x103, 15, 15, true
  %dpp_right: i32 = update_dpp %c, %a, 0x112, 15, 15, false
  %dpp_rotate: i32 = update_dpp %c, %a, 0x125, 13, 15, false
  %dpp_mirror: i32 = update_dpp %c, %a, 0x140, 15, 6, true
  %dpp_half_mirror: i32 = update_dpp %c, %a, 0x141, 15, 15, false
  %dpp_share: i32 = update_dpp %c, %a, 0x153, 15, 15, false
  %all: i32x16 = vector %lane, %first, %lowest, %written, %ones, %gathered, %scattered, %swapped, %quad, %dpp_quad,
    %dpp_left, %dpp_right, %dpp_rotate, %dpp_mirror, %dpp_half_mirror, %dpp_share
  return %all
}
