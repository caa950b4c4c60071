; A cycle of three blocks, each of which is an entry.
; NO-LLVM: the code that llc 22 makes of it never ends
; EACH: T R N FILL ULPS = i32 i32 2 0..24 0
; INCLUDE: ../map.inc

function @op(%a: i32, %b: i32, %c: i32) -> i32x2 [always_inline] {
  %way: i32 = urem %c, 3
  switch %way, 0: first(%a, %b), 1: second(%a, %b), default: third(%a, %b)
first(%n: i32, %u: i32):
  %u2: i32 = mul %u, 3
  %done: i1 = icmp.slt %n, 1
  branch %done, end(%u2, 1), second(%n, %u2)
second(%m: i32, %v: i32):
  %m2: i32 = sub %m, 1
  %v2: i32 = add %v, %m
  %odd: i1 = trunc %v2
  branch %odd, first(%m2, %v2), third(%m2, %v2)
third(%k: i32, %w: i32):
  %w2: i32 = xor %w, 21
  %left: i1 = icmp.sgt %k, 3
  branch %left, second(%k, %w2), end(%w2, %k)
end(%x: i32, %y: i32):
  %all: i32x2 = vector %x, %y
  return %all
}
