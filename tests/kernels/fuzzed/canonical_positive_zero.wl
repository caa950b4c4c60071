; `nsz` frees the sign of the zero, but a canonicalize must still flush.
; NO-LLVM: it treats `positive-zero` as `ieee`
; RUN: main f16[1]=1 f16=0x000d
; EXPECT: 0

kernel @main(%out: p1, %a: f16) [f16_f64.input=ieee, f16_f64.output=positive-zero] {
  %canonical: f16 = canonicalize %a [nsz]
  %magnitude: f16 = fabs %canonical
  store %out, %magnitude
  return
}
