//! Matrix multiplication.

family! { matrix_rows $
    VWmmaF3216x16x16F16 "v_wmma_f32_16x16x16_f16" Vop3p [X X 64 64] (V8) (V8 V8 V8) Valu {EARLY_CLOBBER}
        .matrix(16, 16, 1, [E::F16, E::F16, E::F32]);
    VWmmaF3216x16x16Bf16 "v_wmma_f32_16x16x16_bf16" Vop3p [X X 65 65] (V8) (V8 V8 V8) Valu {EARLY_CLOBBER}
        .matrix(16, 16, 1, [E::Bf16, E::Bf16, E::F32]);
    VWmmaF1616x16x16F16 "v_wmma_f16_16x16x16_f16" Vop3p [X X 66 66] (V8) (V8 V8 V8) Valu {EARLY_CLOBBER}
        .matrix(16, 16, 1, [E::F16, E::F16, E::F16]);
    VWmmaBf1616x16x16Bf16 "v_wmma_bf16_16x16x16_bf16" Vop3p [X X 67 67] (V8) (V8 V8 V8) Valu {EARLY_CLOBBER}
        .matrix(16, 16, 1, [E::Bf16, E::Bf16, E::Bf16]);
    VWmmaI3216x16x16Iu8 "v_wmma_i32_16x16x16_iu8" Vop3p [X X 68 68] (V8) (V4 V4 V8) Valu {EARLY_CLOBBER}
        .matrix(16, 16, 1, [E::Iu8, E::Iu8, E::I32]);
    VWmmaI3216x16x16Iu4 "v_wmma_i32_16x16x16_iu4" Vop3p [X X 69 69] (V8) (V2 V2 V8) Valu {EARLY_CLOBBER}
        .matrix(16, 16, 1, [E::Iu4, E::Iu4, E::I32]);
    VWmmaF3216x16x16Fp8Fp8 "v_wmma_f32_16x16x16_fp8_fp8" Vop3p [X X X 70] (V8) (V4 V4 V8) Valu {EARLY_CLOBBER}
        .matrix(16, 16, 1, [E::Fp8, E::Fp8, E::F32]);
    VWmmaF3216x16x16Fp8Bf8 "v_wmma_f32_16x16x16_fp8_bf8" Vop3p [X X X 71] (V8) (V4 V4 V8) Valu {EARLY_CLOBBER}
        .matrix(16, 16, 1, [E::Fp8, E::Bf8, E::F32]);
    VWmmaF3216x16x16Bf8Fp8 "v_wmma_f32_16x16x16_bf8_fp8" Vop3p [X X X 72] (V8) (V4 V4 V8) Valu {EARLY_CLOBBER}
        .matrix(16, 16, 1, [E::Bf8, E::Fp8, E::F32]);
    VWmmaF3216x16x16Bf8Bf8 "v_wmma_f32_16x16x16_bf8_bf8" Vop3p [X X X 73] (V8) (V4 V4 V8) Valu {EARLY_CLOBBER}
        .matrix(16, 16, 1, [E::Bf8, E::Bf8, E::F32]);
    VWmmaI3216x16x32Iu4 "v_wmma_i32_16x16x32_iu4" Vop3p [X X X 74] (V8) (V4 V4 V8) Valu {EARLY_CLOBBER}
        .matrix(16, 32, 1, [E::Iu4, E::Iu4, E::I32]);
    VMfmaF3216x16x8Xf32 "v_mfma_f32_16x16x8_xf32" Vop3p [62 X X X] (V4) (V2 V2 V4) Matrix .not(GFX90A | GFX950)
        .matrix(16, 8, 1, [E::Xf32, E::Xf32, E::F32]) .passes([0, 4, 0]) .mode(D32 | R32);
    VMfmaF3232x32x4Xf32 "v_mfma_f32_32x32x4_xf32" Vop3p [63 X X X] (V16) (V2 V2 V16) Matrix {EARLY_CLOBBER}
        .not(GFX90A | GFX950) .matrix(32, 4, 1, [E::Xf32, E::Xf32, E::F32]) .passes([0, 8, 0]) .mode(D32 | R32);
    VMfmaF3232x32x12bF32 "v_mfma_f32_32x32x1_2b_f32" Vop3p [64 X X X] (V32) (V1 V1 V32) Matrix {EARLY_CLOBBER}
        .matrix(32, 1, 2, [E::F32, E::F32, E::F32]) .passes([16, 16, 16]) .mode(D32 | R32)
        .named(GFX90A, "v_mfma_f32_32x32x1f32");
    VMfmaF3216x16x14bF32 "v_mfma_f32_16x16x1_4b_f32" Vop3p [65 X X X] (V16) (V1 V1 V16) Matrix {EARLY_CLOBBER}
        .matrix(16, 1, 4, [E::F32, E::F32, E::F32]) .passes([8, 8, 8]) .mode(D32 | R32)
        .named(GFX90A, "v_mfma_f32_16x16x1f32");
    VMfmaF324x4x116bF32 "v_mfma_f32_4x4x1_16b_f32" Vop3p [66 X X X] (V4) (V1 V1 V4) Matrix
        .matrix(4, 1, 16, [E::F32, E::F32, E::F32]) .passes([2, 2, 2]) .mode(D32 | R32)
        .named(GFX90A, "v_mfma_f32_4x4x1f32");
    VMfmaF3232x32x2F32 "v_mfma_f32_32x32x2_f32" Vop3p [68 X X X] (V16) (V1 V1 V16) Matrix {EARLY_CLOBBER}
        .matrix(32, 2, 1, [E::F32, E::F32, E::F32]) .passes([16, 16, 16]) .mode(D32 | R32)
        .named(GFX90A, "v_mfma_f32_32x32x2f32");
    VMfmaF3216x16x4F32 "v_mfma_f32_16x16x4_f32" Vop3p [69 X X X] (V4) (V1 V1 V4) Matrix
        .matrix(16, 4, 1, [E::F32, E::F32, E::F32]) .passes([8, 8, 8]) .mode(D32 | R32)
        .named(GFX90A, "v_mfma_f32_16x16x4f32");
    VMfmaF3232x32x42bF16 "v_mfma_f32_32x32x4_2b_f16" Vop3p [72 X X X] (V32) (V2 V2 V32) Matrix {EARLY_CLOBBER}
        .matrix(32, 4, 2, [E::F16, E::F16, E::F32]) .passes([16, 16, 16]) .named(GFX90A, "v_mfma_f32_32x32x4f16");
    VMfmaF3216x16x44bF16 "v_mfma_f32_16x16x4_4b_f16" Vop3p [73 X X X] (V16) (V2 V2 V16) Matrix {EARLY_CLOBBER}
        .matrix(16, 4, 4, [E::F16, E::F16, E::F32]) .passes([8, 8, 8]) .named(GFX90A, "v_mfma_f32_16x16x4f16");
    VMfmaF324x4x416bF16 "v_mfma_f32_4x4x4_16b_f16" Vop3p [74 X X X] (V4) (V2 V2 V4) Matrix
        .matrix(4, 4, 16, [E::F16, E::F16, E::F32]) .passes([2, 2, 2]) .named(GFX90A, "v_mfma_f32_4x4x4f16");
    VMfmaF3232x32x8F16 "v_mfma_f32_32x32x8_f16" Vop3p [76 X X X] (V16) (V2 V2 V16) Matrix {EARLY_CLOBBER}
        .matrix(32, 8, 1, [E::F16, E::F16, E::F32]) .passes([16, 8, 8]) .named(GFX90A, "v_mfma_f32_32x32x8f16");
    VMfmaF3216x16x16F16 "v_mfma_f32_16x16x16_f16" Vop3p [77 X X X] (V4) (V2 V2 V4) Matrix
        .matrix(16, 16, 1, [E::F16, E::F16, E::F32]) .passes([8, 4, 4]) .named(GFX90A, "v_mfma_f32_16x16x16f16");
    VMfmaI3232x32x42bI8 "v_mfma_i32_32x32x4_2b_i8" Vop3p [80 X X X] (V32) (V1 V1 V32) Matrix {EARLY_CLOBBER}
        .matrix(32, 4, 2, [E::I8, E::I8, E::I32]) .passes([16, 16, 16]) .named(GFX90A, "v_mfma_i32_32x32x4i8");
    VMfmaI3216x16x44bI8 "v_mfma_i32_16x16x4_4b_i8" Vop3p [81 X X X] (V16) (V1 V1 V16) Matrix {EARLY_CLOBBER}
        .matrix(16, 4, 4, [E::I8, E::I8, E::I32]) .passes([8, 8, 8]) .named(GFX90A, "v_mfma_i32_16x16x4i8");
    VMfmaI324x4x416bI8 "v_mfma_i32_4x4x4_16b_i8" Vop3p [82 X X X] (V4) (V1 V1 V4) Matrix
        .matrix(4, 4, 16, [E::I8, E::I8, E::I32]) .passes([2, 2, 2]) .named(GFX90A, "v_mfma_i32_4x4x4i8");
    VMfmaI3232x32x16I8 "v_mfma_i32_32x32x16_i8" Vop3p [86 X X X] (V16) (V2 V2 V16) Matrix {EARLY_CLOBBER} .not(GFX90A)
        .matrix(32, 16, 1, [E::I8, E::I8, E::I32]) .passes([0, 8, 8]);
    VMfmaI3216x16x32I8 "v_mfma_i32_16x16x32_i8" Vop3p [87 X X X] (V4) (V2 V2 V4) Matrix .not(GFX90A)
        .matrix(16, 32, 1, [E::I8, E::I8, E::I32]) .passes([0, 4, 4]);
    VMfmaF3232x32x42bBf16 "v_mfma_f32_32x32x4_2b_bf16" Vop3p [93 X X X] (V32) (V2 V2 V32) Matrix {EARLY_CLOBBER}
        .at(GFX90A, Vop3p, 99) .matrix(32, 4, 2, [E::Bf16, E::Bf16, E::F32]) .passes([16, 16, 16])
        .named(GFX90A, "v_mfma_f32_32x32x4bf16_1k");
    VMfmaF3216x16x44bBf16 "v_mfma_f32_16x16x4_4b_bf16" Vop3p [94 X X X] (V16) (V2 V2 V16) Matrix {EARLY_CLOBBER}
        .at(GFX90A, Vop3p, 100) .matrix(16, 4, 4, [E::Bf16, E::Bf16, E::F32]) .passes([8, 8, 8])
        .named(GFX90A, "v_mfma_f32_16x16x4bf16_1k");
    VMfmaF324x4x416bBf16 "v_mfma_f32_4x4x4_16b_bf16" Vop3p [95 X X X] (V4) (V2 V2 V4) Matrix .at(GFX90A, Vop3p, 101)
        .matrix(4, 4, 16, [E::Bf16, E::Bf16, E::F32]) .passes([2, 2, 2]) .named(GFX90A, "v_mfma_f32_4x4x4bf16_1k");
    VMfmaF3232x32x8Bf16 "v_mfma_f32_32x32x8_bf16" Vop3p [96 X X X] (V16) (V2 V2 V16) Matrix {EARLY_CLOBBER}
        .at(GFX90A, Vop3p, 102) .matrix(32, 8, 1, [E::Bf16, E::Bf16, E::F32]) .passes([16, 8, 8])
        .named(GFX90A, "v_mfma_f32_32x32x8bf16_1k");
    VMfmaF3216x16x16Bf16 "v_mfma_f32_16x16x16_bf16" Vop3p [97 X X X] (V4) (V2 V2 V4) Matrix .at(GFX90A, Vop3p, 103)
        .matrix(16, 16, 1, [E::Bf16, E::Bf16, E::F32]) .passes([8, 4, 4]) .named(GFX90A, "v_mfma_f32_16x16x16bf16_1k");
    VMfmaF6416x16x4F64 "v_mfma_f64_16x16x4_f64" Vop3p [110 X X X] (V8) (V2 V2 V8) Matrix {EARLY_CLOBBER}
        .matrix(16, 4, 1, [E::F64, E::F64, E::F64]) .passes([8, 8, 16]) .mode(D16 | R16)
        .named(GFX90A, "v_mfma_f64_16x16x4f64");
    VMfmaF644x4x44bF64 "v_mfma_f64_4x4x4_4b_f64" Vop3p [111 X X X] (V2) (V2 V2 V2) Matrix
        .matrix(4, 4, 4, [E::F64, E::F64, E::F64]) .passes([4, 4, 4]) .mode(D16 | R16)
        .named(GFX90A, "v_mfma_f64_4x4x4f64");
    VMfmaF3216x16x32Bf8Bf8 "v_mfma_f32_16x16x32_bf8_bf8" Vop3p [112 X X X] (V4) (V2 V2 V4) Matrix .not(GFX90A)
        .matrix(16, 32, 1, [E::Bf8, E::Bf8, E::F32]) .passes([0, 4, 4]);
    VMfmaF3216x16x32Bf8Fp8 "v_mfma_f32_16x16x32_bf8_fp8" Vop3p [113 X X X] (V4) (V2 V2 V4) Matrix .not(GFX90A)
        .matrix(16, 32, 1, [E::Bf8, E::Fp8, E::F32]) .passes([0, 4, 4]);
    VMfmaF3216x16x32Fp8Bf8 "v_mfma_f32_16x16x32_fp8_bf8" Vop3p [114 X X X] (V4) (V2 V2 V4) Matrix .not(GFX90A)
        .matrix(16, 32, 1, [E::Fp8, E::Bf8, E::F32]) .passes([0, 4, 4]);
    VMfmaF3216x16x32Fp8Fp8 "v_mfma_f32_16x16x32_fp8_fp8" Vop3p [115 X X X] (V4) (V2 V2 V4) Matrix .not(GFX90A)
        .matrix(16, 32, 1, [E::Fp8, E::Fp8, E::F32]) .passes([0, 4, 4]);
    VMfmaF3232x32x16Bf8Bf8 "v_mfma_f32_32x32x16_bf8_bf8" Vop3p [116 X X X] (V16) (V2 V2 V16) Matrix {EARLY_CLOBBER}
        .not(GFX90A) .matrix(32, 16, 1, [E::Bf8, E::Bf8, E::F32]) .passes([0, 8, 8]);
    VMfmaF3232x32x16Bf8Fp8 "v_mfma_f32_32x32x16_bf8_fp8" Vop3p [117 X X X] (V16) (V2 V2 V16) Matrix {EARLY_CLOBBER}
        .not(GFX90A) .matrix(32, 16, 1, [E::Bf8, E::Fp8, E::F32]) .passes([0, 8, 8]);
    VMfmaF3232x32x16Fp8Bf8 "v_mfma_f32_32x32x16_fp8_bf8" Vop3p [118 X X X] (V16) (V2 V2 V16) Matrix {EARLY_CLOBBER}
        .not(GFX90A) .matrix(32, 16, 1, [E::Fp8, E::Bf8, E::F32]) .passes([0, 8, 8]);
    VMfmaF3232x32x16Fp8Fp8 "v_mfma_f32_32x32x16_fp8_fp8" Vop3p [119 X X X] (V16) (V2 V2 V16) Matrix {EARLY_CLOBBER}
        .not(GFX90A) .matrix(32, 16, 1, [E::Fp8, E::Fp8, E::F32]) .passes([0, 8, 8]);
    VMfmaF3216x16x128F8f6f4 "v_mfma_f32_16x16x128_f8f6f4" Vop3p [45 X X X] (V4) (V8 V8 V4) Matrix .not(GFX90A | GFX942)
        .matrix(16, 128, 1, [E::Selected, E::Selected, E::F32]) .passes([0, 0, 8]);
    VMfmaF3232x32x64F8f6f4 "v_mfma_f32_32x32x64_f8f6f4" Vop3p [46 X X X] (V16) (V8 V8 V16) Matrix {EARLY_CLOBBER}
        .not(GFX90A | GFX942) .matrix(32, 64, 1, [E::Selected, E::Selected, E::F32]) .passes([0, 0, 16]);
    VMfmaF3216x16x32Bf16 "v_mfma_f32_16x16x32_bf16" Vop3p [53 X X X] (V4) (V4 V4 V4) Matrix .not(GFX90A | GFX942)
        .matrix(16, 32, 1, [E::Bf16, E::Bf16, E::F32]) .passes([0, 0, 4]);
    VMfmaI3216x16x64I8 "v_mfma_i32_16x16x64_i8" Vop3p [54 X X X] (V4) (V4 V4 V4) Matrix .not(GFX90A | GFX942)
        .matrix(16, 64, 1, [E::I8, E::I8, E::I32]) .passes([0, 0, 4]);
    VMfmaF3232x32x16Bf16 "v_mfma_f32_32x32x16_bf16" Vop3p [55 X X X] (V16) (V4 V4 V16) Matrix {EARLY_CLOBBER}
        .not(GFX90A | GFX942) .matrix(32, 16, 1, [E::Bf16, E::Bf16, E::F32]) .passes([0, 0, 8]);
    VMfmaI3232x32x32I8 "v_mfma_i32_32x32x32_i8" Vop3p [56 X X X] (V16) (V4 V4 V16) Matrix {EARLY_CLOBBER}
        .not(GFX90A | GFX942) .matrix(32, 32, 1, [E::I8, E::I8, E::I32]) .passes([0, 0, 8]);
    VMfmaF3216x16x32F16 "v_mfma_f32_16x16x32_f16" Vop3p [84 X X X] (V4) (V4 V4 V4) Matrix .not(GFX90A | GFX942)
        .matrix(16, 32, 1, [E::F16, E::F16, E::F32]) .passes([0, 0, 4]);
    VMfmaF3232x32x16F16 "v_mfma_f32_32x32x16_f16" Vop3p [85 X X X] (V16) (V4 V4 V16) Matrix {EARLY_CLOBBER}
        .not(GFX90A | GFX942) .matrix(32, 16, 1, [E::F16, E::F16, E::F32]) .passes([0, 0, 8]);
    VMfmaI3232x32x8I8 "v_mfma_i32_32x32x8i8" Vop3p [84 X X X] (V16) (V1 V1 V16) Matrix {EARLY_CLOBBER} .not(CDNA3)
        .matrix(32, 8, 1, [E::I8, E::I8, E::I32]) .passes([16, 0, 0]);
    VMfmaI3216x16x16I8 "v_mfma_i32_16x16x16i8" Vop3p [85 X X X] (V4) (V1 V1 V4) Matrix .not(CDNA3)
        .matrix(16, 16, 1, [E::I8, E::I8, E::I32]) .passes([8, 0, 0]);
    VMfmaF3232x32x2bf16 "v_mfma_f32_32x32x2bf16" Vop3p [104 X X X] (V32) (V1 V1 V32) Matrix {EARLY_CLOBBER} .not(CDNA3)
        .matrix(32, 2, 2, [E::Bf16, E::Bf16, E::F32]) .passes([16, 0, 0]);
    VMfmaF3216x16x2bf16 "v_mfma_f32_16x16x2bf16" Vop3p [105 X X X] (V16) (V1 V1 V16) Matrix {EARLY_CLOBBER} .not(CDNA3)
        .matrix(16, 2, 4, [E::Bf16, E::Bf16, E::F32]) .passes([8, 0, 0]);
    VMfmaF324x4x2bf16 "v_mfma_f32_4x4x2bf16" Vop3p [107 X X X] (V4) (V1 V1 V4) Matrix .not(CDNA3)
        .matrix(4, 2, 16, [E::Bf16, E::Bf16, E::F32]) .passes([2, 0, 0]);
    VMfmaF3232x32x4bf16 "v_mfma_f32_32x32x4bf16" Vop3p [108 X X X] (V16) (V1 V1 V16) Matrix {EARLY_CLOBBER} .not(CDNA3)
        .matrix(32, 4, 1, [E::Bf16, E::Bf16, E::F32]) .passes([16, 0, 0]);
    VMfmaF3216x16x8bf16 "v_mfma_f32_16x16x8bf16" Vop3p [109 X X X] (V4) (V1 V1 V4) Matrix .not(CDNA3)
        .matrix(16, 8, 1, [E::Bf16, E::Bf16, E::F32]) .passes([8, 0, 0]);
}
