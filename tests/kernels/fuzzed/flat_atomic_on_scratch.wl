; Through a flat address, 32-bit atomics work on scratch. Those of 64 bits need a test of the address.
; EACH: T = i32 | i64
; RUN: main ${T}[1] i32=0
; EXPECT: 7

kernel @main(%out: p1, %choice: i32) {
  %slot: p5 = alloca 8 [align=8]
  store %slot, ${T} 3
  %global: p0 = addrspacecast %out
  %private: p0 = addrspacecast %slot
  %is_global: i1 = trunc %choice
  %pointer: p0 = select %is_global, %global, %private
  %old: ${T} = atomic.or %pointer, 4 [seq_cst, scope=agent]
  %new: ${T} = load %slot
  store %out, %new
  return
}
