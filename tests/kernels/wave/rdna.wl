; Permutations that only RDNA has.
; EACH: T R N FILL ULPS = i32 i32 4 edges 0
; TARGETS: rdna
; INCLUDE: ../map.inc

function @op(%a: i32, %b: i32, %c: i32) -> i32x4 [always_inline] {
  %within: i32 = permlane16 %c, %a, 0x89abcdef, 0x01234567, false, false
  %across: i32 = permlanex16 %c, %a, 0x76543210, 0x3edcba98, false, true
  %eights: i32 = mov_dpp8 %b, 0x53977
  %masked: i32 = update_dpp %c, %a, 0x165, 15, 15, true
  %all: i32x4 = vector %within, %across, %eights, %masked
  return %all
}
