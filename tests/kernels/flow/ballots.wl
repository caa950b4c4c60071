; Which lanes are active in a branch, in a loop and after each.
; EACH: T R N FILL ULPS = i32 i32 2 0..24 0
; INCLUDE: ../map.inc

function @op(%a: i32, %b: i32, %c: i32) -> i32x2 [always_inline] {
  %less: i1 = icmp.ult %a, %b
  branch %less, some, head(0, 0)
some:
  %taken: i64 = ballot true
  jump head(0, %taken)
head(%i: i32, %seen: i64):
  %here: i64 = ballot true
  %sum: i64 = add %seen, %here
  %next: i32 = add %i, 1
  %more: i1 = icmp.ult %next, %c
  branch %more, head(%next, %sum), end
end:
  %everyone: i64 = ballot true
  %total: i64 = add %sum, %everyone
  %halves: i32x2 = bitcast %total
  %x: i32 = extract %halves, 0
  %y: i32 = extract %halves, 1
  %all: i32x2 = vector %x, %y
  return %all
}
