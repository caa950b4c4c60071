; MFMA of each size, with one block and with several, and with broadcasts.
; EACH: OP IN A OUT C CONTROLS ON = mfma.16x16x16.f16.f16.f32 f16 f16x4 f32 f32x4 ,0,0,0 cdna
;   | mfma.32x32x8.f16.f16.f32 f16 f16x4 f32 f32x16 ,0,0,3 cdna
;   | mfma.4x4x4.f16.f16.f32 f16 f16x4 f32 f32x4 ,2,1,0 cdna
;   | mfma.32x32x1.f32.f32.f32 f32 f32 f32 f32x32 ,1,1,1 cdna
;   | mfma.16x16x4.f32.f32.f32 f32 f32 f32 f32x4 ,0,0,0 cdna
;   | mfma.16x16x4.f64.f64.f64 f64 f64 f64 f64x4 ,0,0,0 cdna
;   | mfma.4x4x4.f64.f64.f64 f64 f64 f64 f64 ,0,0,0 cdna
;   | mfma.32x32x8.bf16.bf16.f32 bf16 i16x4 f32 f32x16 ,0,0,0 cdna
;   | mfma.16x16x32.i8.i8.i32 i8 i64 i32 i32x4 ,0,0,0 gfx942,gfx950
;   | mfma.32x32x16.f16.f16.f32 f16 f16x8 f32 f32x16 ,0,0,0 gfx950
;   | mfma.16x16x8.bf16.bf16.f32 bf16 i16x2 f32 f32x4 ,0,0,0 gfx90a
; EACH: FILL PERIOD = -3..4 64
; TARGETS: ${ON}
; INCLUDE: product.inc
