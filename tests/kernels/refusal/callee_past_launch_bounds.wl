; A workgroup of 1,024 leaves CDNA 128 registers a lane, whatever the callee says of itself.
; TARGETS: cdna
; ERROR: vector registers
; RUN: main i32[201]

kernel @main(%data: p1) [max_workgroup_size=1024] {
  call @hold(%data)
  return
}

function @hold(%data: p1) [never_inline, max_workgroup_size=64] {
  %all: i32x200 = load %data [volatile]
  store %data, %all [volatile]
  store %data, i32 1
  return
}
