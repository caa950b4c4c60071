; WMMA in both generations and both wave sizes.
; EACH: NAME ON IN A OUT C PERIOD OP CONTROLS =
;     rdna3-f16 gfx1100+wave32 f16 f16x16 f32 f32x8 16 wmma.16x16x16.f16.f16.f32 ;
;   | rdna3-bf16 gfx1100+wave64 bf16 i16x16 f32 f32x4 16 wmma.16x16x16.bf16.bf16.f32 ;
;   | rdna3-i8 gfx1100+wave32 i8 i32x4 i32 i32x8 16 wmma.16x16x16.i8.i8.i32 ,true,false,false
;   | rdna4-f16 gfx1201+wave32 f16 f16x8 f32 f32x8 64 wmma.16x16x16.f16.f16.f32 ;
;   | rdna4-f16-sums gfx1201+wave32 f16 f16x8 f16 f16x8 64 wmma.16x16x16.f16.f16.f16 ,false
;   | rdna4-f16-wave64 gfx1201+wave64 f16 f16x4 f32 f32x4 64 wmma.16x16x16.f16.f16.f32 ;
;   | rdna4-i8 gfx1201+wave64 i8 i32 i32 i32x4 64 wmma.16x16x16.i8.i8.i32 ,true,true,true
; EACH: FILL = -3..4
; TARGETS: ${ON}
; INCLUDE: product.inc
