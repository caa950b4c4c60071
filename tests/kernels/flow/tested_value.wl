; A loop's body sees the very value that its test saw, fused or not. So it can only store zero.
; RUN: tested f32[2]=0,7 f32=3
; EXPECT: 0 0

kernel @tested(%out: p1, %x: f32) {
  %second: p1 = ptr_add %out, 4
  store %second, 0.0
  jump top(0x3f800001)
top(%a: f32):
  %square: f32 = fmul %a, %a [contract]
  %error: f32 = fsub %square, 0x3f800002 [contract]
  %is_exact: i1 = fcmp.oeq %error, 0.0
  branch %is_exact, body, done
body:
  store %out, %error
  jump top(%x)
done:
  return
}
