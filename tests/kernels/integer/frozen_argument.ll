; An argument outside its range is poison, and once frozen may be any number.
; RUN: frozen i32[1]=-1 i32=-1
; EXPECT: 0

define amdgpu_kernel void @frozen(ptr addrspace(1) %out, i32 range(i32 0, 256) %x) {
  %frozen = freeze i32 %x
  %masked = and i32 %frozen, 255
  store volatile i32 %masked, ptr addrspace(1) %out
  %stored = load volatile i32, ptr addrspace(1) %out
  %high = lshr i32 %stored, 8
  store i32 %high, ptr addrspace(1) %out
  ret void
}
