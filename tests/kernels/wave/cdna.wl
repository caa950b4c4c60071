; DPP across rows, which only CDNA has.
; EACH: T R N FILL ULPS = i32 i32 6 edges 0
; TARGETS: cdna
; INCLUDE: ../map.inc

function @op(%a: i32, %b: i32, %c: i32) -> i32x6 [always_inline] {
  %left: i32 = update_dpp %c, %a, 0x130, 15, 15, false
  %rotate_left: i32 = update_dpp %c, %a, 0x134, 15, 15, false
  %right: i32 = update_dpp %c, %a, 0x138, 15, 15, false
  %rotate_right: i32 = update_dpp %c, %a, 0x13c, 15, 15, false
  %last_of_row: i32 = update_dpp %c, %a, 0x142, 10, 15, false
  %last_of_half: i32 = update_dpp %c, %a, 0x143, 12, 15, false
  %all: i32x6 = vector %left, %rotate_left, %right, %rotate_right, %last_of_row, %last_of_half
  return %all
}
