; A pointer may be cast to the address space that it is in.
; RUN: main i32[2] i32=4
; EXPECT: 7 9

global @shared: p3 [size=8, align=4]

kernel @main(%out: p1, %offset: i32) {
  %local: p3 = addrspacecast @shared
  store %local, 7 [align=4, volatile]
  %first: i32 = load @shared [align=4, volatile]
  store %out, %first [align=4]
  %object: p5 = alloca 8 [align=4]
  %word: p5 = ptr_add %object, %offset
  %private: p5 = addrspacecast %word
  store %private, 9 [align=4, volatile]
  %second: i32 = load %word [align=4, volatile]
  %next: p1 = ptr_add %out, 4
  store %next, %second [align=4]
  return
}
