wavelift 1

kernel @main(%out: p1, %x: f32) {
  %difference: f32 = fsub f32 0.0, %x
  %canonical: f32 = canonicalize %difference
  store %out, %canonical [align=4]
  return
}
