//! Vector ALU.

family! { vector_rows $
    VNop "v_nop" Vop1 [0 0 0 0] () () Valu {SIDE_EFFECTS} .short_only(ALL);
    VMovB32 "v_mov_b32" Vop1 [1 1 1 1] (U32) (U32) Valu .dual(8);
    VReadfirstlaneB32 "v_readfirstlane_b32" Vop1 [2 2 2 2] (S1) (V1) Valu {CROSS_LANE} .short_only(ALL);
    VCvtI32F64 "v_cvt_i32_f64" Vop1 [3 3 3 3] (I32) (F64) Double .mode(D16);
    VCvtF64I32 "v_cvt_f64_i32" Vop1 [4 4 4 4] (F64) (I32) Double;
    VCvtF32I32 "v_cvt_f32_i32" Vop1 [5 5 5 5] (F32) (I32) Convert .mode(D32 | R32);
    VCvtF32U32 "v_cvt_f32_u32" Vop1 [6 6 6 6] (F32) (U32) Convert .mode(D32 | R32);
    VCvtU32F32 "v_cvt_u32_f32" Vop1 [7 7 7 7] (U32) (F32) Convert .mode(D32);
    VCvtI32F32 "v_cvt_i32_f32" Vop1 [8 8 8 8] (I32) (F32) Convert .mode(D32);
    VCvtF16F32 "v_cvt_f16_f32" Vop1 [10 10 10 10] (F16) (F32) Convert .mode(D16 | D32 | R16);
    VCvtF32F16 "v_cvt_f32_f16" Vop1 [11 11 11 11] (F32) (F16) Convert .mode(D16 | D32);
    VCvtNearestI32F32 "v_cvt_nearest_i32_f32" Vop1 [12 12 12 12] (I32) (F32) Convert .mode(D32)
        .named(OLD, "v_cvt_rpi_i32_f32");
    VCvtFloorI32F32 "v_cvt_floor_i32_f32" Vop1 [13 13 13 13] (I32) (F32) Convert .mode(D32)
        .named(OLD, "v_cvt_flr_i32_f32");
    VCvtOffF32I4 "v_cvt_off_f32_i4" Vop1 [14 14 14 14] (F32) (U32) Convert;
    VCvtF32F64 "v_cvt_f32_f64" Vop1 [15 15 15 15] (F32) (F64) Double .mode(D16 | D32 | R16 | R32);
    VCvtF64F32 "v_cvt_f64_f32" Vop1 [16 16 16 16] (F64) (F32) Double .mode(D16 | D32);
    VCvtF32Ubyte0 "v_cvt_f32_ubyte0" Vop1 [17 17 17 17] (F32) (U32) Valu;
    VCvtF32Ubyte1 "v_cvt_f32_ubyte1" Vop1 [18 18 18 18] (F32) (U32) Valu;
    VCvtF32Ubyte2 "v_cvt_f32_ubyte2" Vop1 [19 19 19 19] (F32) (U32) Valu;
    VCvtF32Ubyte3 "v_cvt_f32_ubyte3" Vop1 [20 20 20 20] (F32) (U32) Valu;
    VCvtU32F64 "v_cvt_u32_f64" Vop1 [21 21 21 21] (U32) (F64) Double .mode(D16);
    VCvtF64U32 "v_cvt_f64_u32" Vop1 [22 22 22 22] (F64) (U32) Double;
    VTruncF64 "v_trunc_f64" Vop1 [23 23 23 23] (F64) (F64) Double .mode(D16);
    VCeilF64 "v_ceil_f64" Vop1 [24 24 24 24] (F64) (F64) Double .mode(D16);
    VRndneF64 "v_rndne_f64" Vop1 [25 25 25 25] (F64) (F64) Double .mode(D16);
    VFloorF64 "v_floor_f64" Vop1 [26 26 26 26] (F64) (F64) Double .mode(D16);
    VMovB16 "v_mov_b16" Vop1 [X X 28 28] (U16) (U16) Valu;
    VFractF32 "v_fract_f32" Vop1 [27 32 32 32] (F32) (F32) Valu .mode(D32 | R32);
    VTruncF32 "v_trunc_f32" Vop1 [28 33 33 33] (F32) (F32) Valu .mode(D32);
    VCeilF32 "v_ceil_f32" Vop1 [29 34 34 34] (F32) (F32) Valu .mode(D32);
    VRndneF32 "v_rndne_f32" Vop1 [30 35 35 35] (F32) (F32) Valu .mode(D32);
    VFloorF32 "v_floor_f32" Vop1 [31 36 36 36] (F32) (F32) Valu .mode(D32);
    VExpF32 "v_exp_f32" Vop1 [32 37 37 37] (F32) (F32) Trans {TRANSCENDENTAL} .mode(R32);
    VLogF32 "v_log_f32" Vop1 [33 39 39 39] (F32) (F32) Trans {TRANSCENDENTAL} .mode(R32);
    VRcpF32 "v_rcp_f32" Vop1 [34 42 42 42] (F32) (F32) Trans {TRANSCENDENTAL} .mode(R32);
    VRcpIflagF32 "v_rcp_iflag_f32" Vop1 [35 43 43 43] (F32) (F32) Trans {TRANSCENDENTAL} .mode(R32);
    VRsqF32 "v_rsq_f32" Vop1 [36 46 46 46] (F32) (F32) Trans {TRANSCENDENTAL} .mode(R32);
    VRcpF64 "v_rcp_f64" Vop1 [37 47 47 47] (F64) (F64) TransDouble {TRANSCENDENTAL} .mode(D16 | R16);
    VRsqF64 "v_rsq_f64" Vop1 [38 49 49 49] (F64) (F64) TransDouble {TRANSCENDENTAL} .mode(D16 | R16);
    VSqrtF32 "v_sqrt_f32" Vop1 [39 51 51 51] (F32) (F32) Trans {TRANSCENDENTAL} .mode(R32);
    VSqrtF64 "v_sqrt_f64" Vop1 [40 52 52 52] (F64) (F64) TransDouble {TRANSCENDENTAL} .mode(D16 | R16);
    VSinF32 "v_sin_f32" Vop1 [41 53 53 53] (F32) (F32) Trans {TRANSCENDENTAL} .mode(D32 | R32);
    VCosF32 "v_cos_f32" Vop1 [42 54 54 54] (F32) (F32) Trans {TRANSCENDENTAL} .mode(D32 | R32);
    VNotB32 "v_not_b32" Vop1 [43 55 55 55] (U32) (U32) Valu;
    VBfrevB32 "v_bfrev_b32" Vop1 [44 56 56 56] (U32) (U32) Valu;
    VClzI32U32 "v_clz_i32_u32" Vop1 [45 57 57 57] (I32) (U32) Valu .named(OLD, "v_ffbh_u32");
    VCtzI32B32 "v_ctz_i32_b32" Vop1 [46 58 58 58] (I32) (U32) Valu .named(OLD, "v_ffbl_b32");
    VClsI32 "v_cls_i32" Vop1 [47 59 59 59] (I32) (I32) Valu .named(OLD, "v_ffbh_i32");
    VFrexpExpI32F64 "v_frexp_exp_i32_f64" Vop1 [48 60 60 60] (I32) (F64) Double .mode(D16);
    VFrexpMantF64 "v_frexp_mant_f64" Vop1 [49 61 61 61] (F64) (F64) Double .mode(D16);
    VFractF64 "v_fract_f64" Vop1 [50 62 62 62] (F64) (F64) Double .mode(D16 | R16);
    VFrexpExpI32F32 "v_frexp_exp_i32_f32" Vop1 [51 63 63 63] (I32) (F32) Valu .mode(D32);
    VFrexpMantF32 "v_frexp_mant_f32" Vop1 [52 64 64 64] (F32) (F32) Valu .mode(D32);
    VMovreldB32 "v_movreld_b32" Vop1 [X 66 66 66] (U32) (U32) Valu {READS_M0 SIDE_EFFECTS};
    VMovrelsB32 "v_movrels_b32" Vop1 [X 67 67 67] (U32) (V1) Valu {READS_M0 SIDE_EFFECTS};
    VMovrelsdB32 "v_movrelsd_b32" Vop1 [X 68 68 68] (U32) (V1) Valu {READS_M0 SIDE_EFFECTS};
    VCvtF16U16 "v_cvt_f16_u16" Vop1 [57 80 80 80] (F16) (U16) Valu .mode(D16 | R16);
    VCvtF16I16 "v_cvt_f16_i16" Vop1 [58 81 81 81] (F16) (I16) Valu .mode(D16 | R16);
    VCvtU16F16 "v_cvt_u16_f16" Vop1 [59 82 82 82] (U16) (F16) Valu .mode(D16);
    VCvtI16F16 "v_cvt_i16_f16" Vop1 [60 83 83 83] (I16) (F16) Valu .mode(D16);
    VRcpF16 "v_rcp_f16" Vop1 [61 84 84 84] (F16) (F16) Trans {TRANSCENDENTAL} .mode(D16 | R16);
    VSqrtF16 "v_sqrt_f16" Vop1 [62 85 85 85] (F16) (F16) Trans {TRANSCENDENTAL} .mode(D16 | R16);
    VRsqF16 "v_rsq_f16" Vop1 [63 86 86 86] (F16) (F16) Trans {TRANSCENDENTAL} .mode(D16 | R16);
    VLogF16 "v_log_f16" Vop1 [64 87 87 87] (F16) (F16) Trans {TRANSCENDENTAL} .mode(D16 | R16);
    VExpF16 "v_exp_f16" Vop1 [65 88 88 88] (F16) (F16) Trans {TRANSCENDENTAL} .mode(D16 | R16);
    VFrexpMantF16 "v_frexp_mant_f16" Vop1 [66 89 89 89] (F16) (F16) Valu .mode(D16);
    VFrexpExpI16F16 "v_frexp_exp_i16_f16" Vop1 [67 90 90 90] (I16) (F16) Valu .mode(D16);
    VFloorF16 "v_floor_f16" Vop1 [68 91 91 91] (F16) (F16) Valu .mode(D16);
    VCeilF16 "v_ceil_f16" Vop1 [69 92 92 92] (F16) (F16) Valu .mode(D16);
    VTruncF16 "v_trunc_f16" Vop1 [70 93 93 93] (F16) (F16) Valu .mode(D16);
    VRndneF16 "v_rndne_f16" Vop1 [71 94 94 94] (F16) (F16) Valu .mode(D16);
    VFractF16 "v_fract_f16" Vop1 [72 95 95 95] (F16) (F16) Valu .mode(D16 | R16);
    VSinF16 "v_sin_f16" Vop1 [73 96 96 96] (F16) (F16) Trans {TRANSCENDENTAL} .mode(D16 | R16);
    VCosF16 "v_cos_f16" Vop1 [74 97 97 97] (F16) (F16) Trans {TRANSCENDENTAL} .mode(D16 | R16);
    VSatPkU8I16 "v_sat_pk_u8_i16" Vop1 [79 98 98 98] (U16) (U32) Valu;
    VCvtNormI16F16 "v_cvt_norm_i16_f16" Vop1 [77 99 99 99] (I16) (F16) Valu .mode(D16);
    VCvtNormU16F16 "v_cvt_norm_u16_f16" Vop1 [78 100 100 100] (U16) (F16) Valu .mode(D16);
    VSwapB32 "v_swap_b32" Vop1 [81 101 101 101] (U32 U32) (V1) Valu64 {READS_OLD} .short_only(ALL);
    VSwapB16 "v_swap_b16" Vop1 [X X 102 102] (U16 U16) (U16) Valu64 {READS_OLD} .short_only(ALL);
    VPermlane64B32 "v_permlane64_b32" Vop1 [X X 103 103] (U32) (V1) Valu {CROSS_LANE} .short_only(ALL);
    VNotB16 "v_not_b16" Vop1 [X X 105 105] (U16) (U16) Valu;
    VCvtI32I16 "v_cvt_i32_i16" Vop1 [X X 106 106] (I32) (I16) Convert;
    VCvtU32U16 "v_cvt_u32_u16" Vop1 [X X 107 107] (U32) (U16) Convert;
    VCvtF32Fp8 "v_cvt_f32_fp8" Vop1 [84 X X 108] (F32) (U32) Convert .not(GFX90A);
    VCvtF32Bf8 "v_cvt_f32_bf8" Vop1 [85 X X 109] (F32) (U32) Convert .not(GFX90A);
    VCvtPkF32Fp8 "v_cvt_pk_f32_fp8" Vop1 [86 X X 110] (PF32) (U16) Convert .not(GFX90A);
    VCvtPkF32Bf8 "v_cvt_pk_f32_bf8" Vop1 [87 X X 111] (PF32) (U16) Convert .not(GFX90A);
    VMovB64 "v_mov_b64" Vop1 [56 X X X] (U64) (U64) Valu64 .not(GFX90A);
    VExpLegacyF32 "v_exp_legacy_f32" Vop1 [75 X X X] (F32) (F32) Trans {TRANSCENDENTAL} .mode(R32);
    VLogLegacyF32 "v_log_legacy_f32" Vop1 [76 X X X] (F32) (F32) Trans {TRANSCENDENTAL} .mode(R32);
    VAccvgprMovB32 "v_accvgpr_mov_b32" Vop1 [82 X X X] (A1) (A1) Valu .short_only(ALL);
    VPrngB32 "v_prng_b32" Vop1 [88 X X X] (U32) (U32) Valu .not(GFX90A | GFX942);
    VPermlane16SwapB32 "v_permlane16_swap_b32" Vop1 [89 X X X] (U32 U32) (V1) Valu {READS_OLD CROSS_LANE}
        .not(GFX90A | GFX942);
    VPermlane32SwapB32 "v_permlane32_swap_b32" Vop1 [90 X X X] (U32 U32) (V1) Valu {READS_OLD CROSS_LANE}
        .not(GFX90A | GFX942);
    VCvtF32Bf16 "v_cvt_f32_bf16" Vop1 [91 X X X] (F32) (BF16) Convert .not(GFX90A | GFX942);

    VCndmaskB32 "v_cndmask_b32" Vop2 [0 1 1 1] (U32) (U32 U32 MASK) Valu .dual(9);
    VDot2accF32F16 "v_dot2acc_f32_f16" Vop2 [55 2 2 X] (F32) (PF16 PF16) Valu {READS_OLD DOT COMMUTES}
        .mode(D16 | D32 | R32) .dual(12) .short_only(RDNA3 | RDNA2) .named(OLD, "v_dot2c_f32_f16");
    VAddF32 "v_add_f32" Vop2 [1 3 3 3] (F32) (F32 F32) Valu {COMMUTES} .mode(D32 | R32) .dual(4);
    VSubF32 "v_sub_f32" Vop2 [2 4 4 4] (F32) (F32 F32) Valu .twin(Op::VSubrevF32) .mode(D32 | R32) .dual(5);
    VSubrevF32 "v_subrev_f32" Vop2 [3 5 5 5] (F32) (F32 F32) Valu .twin(Op::VSubF32) .mode(D32 | R32) .dual(6);
    VFmacDx9ZeroF32 "v_fmac_dx9_zero_f32" Vop2 [X 6 6 X] (F32) (F32 F32) Valu {READS_OLD COMMUTES} .mode(D32 | R32)
        .named(RDNA2, "v_fmac_legacy_f32");
    VMulDx9ZeroF32 "v_mul_dx9_zero_f32" Vop2 [X 7 7 7] (F32) (F32 F32) Valu {COMMUTES} .at(CDNA, Vop3, 673)
        .mode(D32 | R32) .dual(7) .named(OLD, "v_mul_legacy_f32");
    VMulF32 "v_mul_f32" Vop2 [5 8 8 8] (F32) (F32 F32) Valu {COMMUTES} .mode(D32 | R32) .dual(3);
    VMulI32I24 "v_mul_i32_i24" Vop2 [6 9 9 9] (I32) (I32 I32) Valu {SATURATES COMMUTES};
    VMulHiI32I24 "v_mul_hi_i32_i24" Vop2 [7 10 10 10] (I32) (I32 I32) Valu {COMMUTES};
    VMulU32U24 "v_mul_u32_u24" Vop2 [8 11 11 11] (U32) (U32 U32) Valu {SATURATES COMMUTES};
    VMulHiU32U24 "v_mul_hi_u32_u24" Vop2 [9 12 12 12] (U32) (U32 U32) Valu {COMMUTES};
    VMinF32 "v_min_f32" Vop2 [10 15 15 21] (F32) (F32 F32) Valu {COMMUTES} .mode(D32) .dual(11)
        .named(RDNA4, "v_min_num_f32");
    VMaxF32 "v_max_f32" Vop2 [11 16 16 22] (F32) (F32 F32) Valu {COMMUTES} .mode(D32) .dual(10)
        .named(RDNA4, "v_max_num_f32");
    VMinI32 "v_min_i32" Vop2 [12 17 17 17] (I32) (I32 I32) Valu {COMMUTES};
    VMaxI32 "v_max_i32" Vop2 [13 18 18 18] (I32) (I32 I32) Valu {COMMUTES};
    VMinU32 "v_min_u32" Vop2 [14 19 19 19] (U32) (U32 U32) Valu {COMMUTES};
    VMaxU32 "v_max_u32" Vop2 [15 20 20 20] (U32) (U32 U32) Valu {COMMUTES};
    VLshlrevB32 "v_lshlrev_b32" Vop2 [18 26 24 24] (U32) (U32 U32) Valu .dual(17);
    VLshrrevB32 "v_lshrrev_b32" Vop2 [16 22 25 25] (U32) (U32 U32) Valu;
    VAshrrevI32 "v_ashrrev_i32" Vop2 [17 24 26 26] (I32) (I32 I32) Valu;
    VAndB32 "v_and_b32" Vop2 [19 27 27 27] (U32) (U32 U32) Valu {COMMUTES} .dual(18);
    VOrB32 "v_or_b32" Vop2 [20 28 28 28] (U32) (U32 U32) Valu {COMMUTES};
    VXorB32 "v_xor_b32" Vop2 [21 29 29 29] (U32) (U32 U32) Valu {COMMUTES};
    VXnorB32 "v_xnor_b32" Vop2 [61 30 30 30] (U32) (U32 U32) Valu {COMMUTES};
    VAddCoCiU32 "v_add_co_ci_u32" Vop2 [28 40 32 32] (U32 MASK) (U32 U32 MASK) Valu {SATURATES COMMUTES}
        .named(CDNA, "v_addc_co_u32");
    VSubCoCiU32 "v_sub_co_ci_u32" Vop2 [29 41 33 33] (U32 MASK) (U32 U32 MASK) Valu {SATURATES}
        .twin(Op::VSubrevCoCiU32) .named(CDNA, "v_subb_co_u32");
    VSubrevCoCiU32 "v_subrev_co_ci_u32" Vop2 [30 42 34 34] (U32 MASK) (U32 U32 MASK) Valu {SATURATES}
        .twin(Op::VSubCoCiU32) .named(CDNA, "v_subbrev_co_u32");
    VAddNcU32 "v_add_nc_u32" Vop2 [52 37 37 37] (U32) (U32 U32) Valu {SATURATES COMMUTES} .dual(16)
        .named(CDNA, "v_add_u32");
    VSubNcU32 "v_sub_nc_u32" Vop2 [53 38 38 38] (U32) (U32 U32) Valu {SATURATES} .twin(Op::VSubrevNcU32)
        .named(CDNA, "v_sub_u32");
    VSubrevNcU32 "v_subrev_nc_u32" Vop2 [54 39 39 39] (U32) (U32 U32) Valu {SATURATES} .twin(Op::VSubNcU32)
        .named(CDNA, "v_subrev_u32");
    VFmacF32 "v_fmac_f32" Vop2 [59 43 43 43] (F32) (F32 F32) Valu {READS_OLD COMMUTES} .mode(D32 | R32) .dual(0);
    VFmamkF32 "v_fmamk_f32" Vop2 [23 44 44 44] (F32) (F32 K32 F32) Valu .not(GFX90A) .mode(D32 | R32) .dual(2)
        .short_only(ALL);
    VFmaakF32 "v_fmaak_f32" Vop2 [24 45 45 45] (F32) (F32 F32 K32) Valu {COMMUTES} .not(GFX90A) .mode(D32 | R32)
        .dual(1) .short_only(ALL);
    VCvtPkRtzF16F32 "v_cvt_pk_rtz_f16_f32" Vop2 [X 47 47 47] (PF16) (F32 F32) Valu .at(CDNA, Vop3, 662)
        .mode(D16 | D32) .named(OLD, "v_cvt_pkrtz_f16_f32");
    VAddF16 "v_add_f16" Vop2 [31 50 50 50] (F16) (F16 F16) Valu {COMMUTES} .mode(D16 | R16);
    VSubF16 "v_sub_f16" Vop2 [32 51 51 51] (F16) (F16 F16) Valu .twin(Op::VSubrevF16) .mode(D16 | R16);
    VSubrevF16 "v_subrev_f16" Vop2 [33 52 52 52] (F16) (F16 F16) Valu .twin(Op::VSubF16) .mode(D16 | R16);
    VMulF16 "v_mul_f16" Vop2 [34 53 53 53] (F16) (F16 F16) Valu {COMMUTES} .mode(D16 | R16);
    VFmacF16 "v_fmac_f16" Vop2 [X 54 54 54] (F16) (F16 F16) Valu {READS_OLD COMMUTES} .mode(D16 | R16);
    VFmamkF16 "v_fmamk_f16" Vop2 [X 55 55 55] (F16) (F16 K16 F16) Valu .mode(D16 | R16) .short_only(ALL);
    VFmaakF16 "v_fmaak_f16" Vop2 [X 56 56 56] (F16) (F16 F16 K16) Valu {COMMUTES} .mode(D16 | R16) .short_only(ALL);
    VMaxF16 "v_max_f16" Vop2 [45 57 57 49] (F16) (F16 F16) Valu {COMMUTES} .mode(D16) .named(RDNA4, "v_max_num_f16");
    VMinF16 "v_min_f16" Vop2 [46 58 58 48] (F16) (F16 F16) Valu {COMMUTES} .mode(D16) .named(RDNA4, "v_min_num_f16");
    VLdexpF16 "v_ldexp_f16" Vop2 [51 59 59 59] (F16) (F16 I16) Valu .mode(D16 | R16);
    VPkFmacF16 "v_pk_fmac_f16" Vop2 [60 60 60 60] (PF16) (PF16 PF16) Valu {READS_OLD COMMUTES} .mode(D16 | R16)
        .short_only(RDNA3 | RDNA2 | RDNA4);
    VDot4cI32I8 "v_dot4c_i32_i8" Vop2 [57 13 X X] (I32) (U32 U32) Valu {READS_OLD DOT COMMUTES} .short_only(RDNA2);
    VFmacF64 "v_fmac_f64" Vop2 [4 X X X] (F64) (F64 F64) Double {READS_OLD COMMUTES} .mode(D16 | R16);
    VMacF16 "v_mac_f16" Vop2 [35 X X X] (F16) (F16 F16) Valu {READS_OLD COMMUTES} .mode(R16);
    VMadmkF16 "v_madmk_f16" Vop2 [36 X X X] (F16) (F16 K16 F16) Valu .mode(R16) .short_only(ALL);
    VMadakF16 "v_madak_f16" Vop2 [37 X X X] (F16) (F16 F16 K16) Valu {COMMUTES} .mode(R16) .short_only(ALL);
    VSubrevU16 "v_subrev_u16" Vop2 [40 X X X] (U16) (U16 U16) Valu {SATURATES} .twin(Op::VSubNcU16);
    VDot2cI32I16 "v_dot2c_i32_i16" Vop2 [56 X X X] (I32) (PI16 PI16) Valu {READS_OLD DOT COMMUTES};
    VDot8cI32I4 "v_dot8c_i32_i4" Vop2 [58 X X X] (I32) (U32 U32) Valu {READS_OLD DOT COMMUTES};
    VDot2cF32Bf16 "v_dot2c_f32_bf16" Vop2 [22 X X X] (F32) (PBF16 PBF16) Valu {READS_OLD DOT COMMUTES}
        .not(GFX90A | GFX942) .mode(D32 | R32);
    VMacF32 "v_mac_f32" Vop2 [22 X X X] (F32) (F32 F32) Valu {READS_OLD COMMUTES} .not(CDNA3) .mode(R32);
    VMadmkF32 "v_madmk_f32" Vop2 [23 X X X] (F32) (F32 K32 F32) Valu .not(CDNA3) .mode(R32) .short_only(ALL);
    VMadakF32 "v_madak_f32" Vop2 [24 X X X] (F32) (F32 F32 K32) Valu {COMMUTES} .not(CDNA3) .mode(R32) .short_only(ALL);

    VFmaDx9ZeroF32 "v_fma_dx9_zero_f32" Vop3 [X 320 521 521] (F32) (F32 F32 F32) Valu {COMMUTES} .mode(D32 | R32)
        .named(RDNA2, "v_fma_legacy_f32");
    VMadI32I24 "v_mad_i32_i24" Vop3 [450 322 522 522] (I32) (I32 I32 I32) Valu {SATURATES COMMUTES};
    VMadU32U24 "v_mad_u32_u24" Vop3 [451 323 523 523] (U32) (U32 U32 U32) Valu {SATURATES COMMUTES};
    VCubeidF32 "v_cubeid_f32" Vop3 [452 324 524 524] (F32) (F32 F32 F32) Valu .mode(D32);
    VCubescF32 "v_cubesc_f32" Vop3 [453 325 525 525] (F32) (F32 F32 F32) Valu .mode(D32);
    VCubetcF32 "v_cubetc_f32" Vop3 [454 326 526 526] (F32) (F32 F32 F32) Valu .mode(D32);
    VCubemaF32 "v_cubema_f32" Vop3 [455 327 527 527] (F32) (F32 F32 F32) Valu .mode(D32 | R32);
    VBfeU32 "v_bfe_u32" Vop3 [456 328 528 528] (U32) (U32 U32 U32) Valu;
    VBfeI32 "v_bfe_i32" Vop3 [457 329 529 529] (I32) (I32 I32 I32) Valu;
    VBfiB32 "v_bfi_b32" Vop3 [458 330 530 530] (U32) (U32 U32 U32) Valu;
    VFmaF32 "v_fma_f32" Vop3 [459 331 531 531] (F32) (F32 F32 F32) Valu {COMMUTES} .mode(D32 | R32);
    VFmaF64 "v_fma_f64" Vop3 [460 332 532 532] (F64) (F64 F64 F64) Double {COMMUTES} .mode(D16 | R16);
    VLerpU8 "v_lerp_u8" Vop3 [461 333 533 533] (U32) (U32 U32 U32) Valu;
    VAlignbitB32 "v_alignbit_b32" Vop3 [462 334 534 534] (U32) (U32 U32 U32) Valu;
    VAlignbyteB32 "v_alignbyte_b32" Vop3 [463 335 535 535] (U32) (U32 U32 U32) Valu;
    VMullitF32 "v_mullit_f32" Vop3 [X 336 536 536] (F32) (F32 F32 F32) Valu .mode(D32 | R32);
    VMin3F32 "v_min3_f32" Vop3 [464 337 537 553] (F32) (F32 F32 F32) Valu {COMMUTES} .mode(D32)
        .named(RDNA4, "v_min3_num_f32");
    VMin3I32 "v_min3_i32" Vop3 [465 338 538 538] (I32) (I32 I32 I32) Valu {COMMUTES};
    VMin3U32 "v_min3_u32" Vop3 [466 339 539 539] (U32) (U32 U32 U32) Valu {COMMUTES};
    VMax3F32 "v_max3_f32" Vop3 [467 340 540 554] (F32) (F32 F32 F32) Valu {COMMUTES} .mode(D32)
        .named(RDNA4, "v_max3_num_f32");
    VMax3I32 "v_max3_i32" Vop3 [468 341 541 541] (I32) (I32 I32 I32) Valu {COMMUTES};
    VMax3U32 "v_max3_u32" Vop3 [469 342 542 542] (U32) (U32 U32 U32) Valu {COMMUTES};
    VMed3F32 "v_med3_f32" Vop3 [470 343 543 561] (F32) (F32 F32 F32) Valu .mode(D32) .named(RDNA4, "v_med3_num_f32");
    VMed3I32 "v_med3_i32" Vop3 [471 344 544 544] (I32) (I32 I32 I32) Valu {COMMUTES};
    VMed3U32 "v_med3_u32" Vop3 [472 345 545 545] (U32) (U32 U32 U32) Valu {COMMUTES};
    VSadU8 "v_sad_u8" Vop3 [473 346 546 546] (U32) (U32 U32 U32) Valu {SATURATES COMMUTES};
    VSadHiU8 "v_sad_hi_u8" Vop3 [474 347 547 547] (U32) (U32 U32 U32) Valu {SATURATES COMMUTES};
    VSadU16 "v_sad_u16" Vop3 [475 348 548 548] (U32) (U32 U32 U32) Valu {SATURATES COMMUTES};
    VSadU32 "v_sad_u32" Vop3 [476 349 549 549] (U32) (U32 U32 U32) Valu {SATURATES COMMUTES};
    VCvtPkU8F32 "v_cvt_pk_u8_f32" Vop3 [477 350 550 550] (U32) (F32 U32 U32) Valu .mode(D32);
    VDivFixupF32 "v_div_fixup_f32" Vop3 [478 351 551 551] (F32) (F32 F32 F32) Valu .mode(D32 | R32);
    VDivFixupF64 "v_div_fixup_f64" Vop3 [479 352 552 552] (F64) (F64 F64 F64) Double .mode(D16 | R16);
    VDivFmasF32 "v_div_fmas_f32" Vop3 [482 367 567 567] (F32) (F32 F32 F32) Valu {READS_VCC} .mode(D32 | R32);
    VDivFmasF64 "v_div_fmas_f64" Vop3 [483 368 568 568] (F64) (F64 F64 F64) Double {READS_VCC} .mode(D16 | R16);
    VMsadU8 "v_msad_u8" Vop3 [484 369 569 569] (U32) (U32 U32 U32) Valu {SATURATES};
    VQsadPkU16U8 "v_qsad_pk_u16_u8" Vop3 [485 370 570 570] (U64) (U64 U32 U64) Quarter {EARLY_CLOBBER SATURATES};
    VMqsadPkU16U8 "v_mqsad_pk_u16_u8" Vop3 [486 371 571 571] (U64) (U64 U32 U64) Valu {EARLY_CLOBBER SATURATES};
    VMqsadU32U8 "v_mqsad_u32_u8" Vop3 [487 373 573 573] (V4) (U64 U32 V4) Quarter {EARLY_CLOBBER SATURATES};
    VXor3B32 "v_xor3_b32" Vop3 [X 376 576 576] (U32) (U32 U32 U32) Valu {COMMUTES};
    VMadU16 "v_mad_u16" Vop3 [516 832 577 577] (U16) (U16 U16 U16) Valu {SATURATES COMMUTES};
    VPermB32 "v_perm_b32" Vop3 [493 836 580 580] (U32) (U32 U32 U32) Valu;
    VXadU32 "v_xad_u32" Vop3 [499 837 581 581] (U32) (U32 U32 U32) Valu {COMMUTES};
    VLshlAddU32 "v_lshl_add_u32" Vop3 [509 838 582 582] (U32) (U32 U32 U32) Valu;
    VAddLshlU32 "v_add_lshl_u32" Vop3 [510 839 583 583] (U32) (U32 U32 U32) Valu {COMMUTES};
    VFmaF16 "v_fma_f16" Vop3 [518 843 584 584] (F16) (F16 F16 F16) Valu {COMMUTES} .mode(D16 | R16);
    VMin3F16 "v_min3_f16" Vop3 [500 849 585 555] (F16) (F16 F16 F16) Valu {COMMUTES} .mode(D16)
        .named(RDNA4, "v_min3_num_f16");
    VMin3I16 "v_min3_i16" Vop3 [501 850 586 586] (I16) (I16 I16 I16) Valu {COMMUTES};
    VMin3U16 "v_min3_u16" Vop3 [502 851 587 587] (U16) (U16 U16 U16) Valu {COMMUTES};
    VMax3F16 "v_max3_f16" Vop3 [503 852 588 556] (F16) (F16 F16 F16) Valu {COMMUTES} .mode(D16)
        .named(RDNA4, "v_max3_num_f16");
    VMax3I16 "v_max3_i16" Vop3 [504 853 589 589] (I16) (I16 I16 I16) Valu {COMMUTES};
    VMax3U16 "v_max3_u16" Vop3 [505 854 590 590] (U16) (U16 U16 U16) Valu {COMMUTES};
    VMed3F16 "v_med3_f16" Vop3 [506 855 591 562] (F16) (F16 F16 F16) Valu .mode(D16) .named(RDNA4, "v_med3_num_f16");
    VMed3I16 "v_med3_i16" Vop3 [507 856 592 592] (I16) (I16 I16 I16) Valu {COMMUTES};
    VMed3U16 "v_med3_u16" Vop3 [508 857 593 593] (U16) (U16 U16 U16) Valu {COMMUTES};
    VMadI16 "v_mad_i16" Vop3 [517 862 595 595] (I16) (I16 I16 I16) Valu {SATURATES COMMUTES};
    VDivFixupF16 "v_div_fixup_f16" Vop3 [519 863 596 596] (F16) (F16 F16 F16) Valu .mode(D16 | R16);
    VAdd3U32 "v_add3_u32" Vop3 [511 877 597 597] (U32) (U32 U32 U32) Valu {COMMUTES};
    VLshlOrB32 "v_lshl_or_b32" Vop3 [512 879 598 598] (U32) (U32 U32 U32) Valu;
    VAndOrB32 "v_and_or_b32" Vop3 [513 881 599 599] (U32) (U32 U32 U32) Valu {COMMUTES};
    VOr3B32 "v_or3_b32" Vop3 [514 882 600 600] (U32) (U32 U32 U32) Valu {COMMUTES};
    VMadU32U16 "v_mad_u32_u16" Vop3 [497 883 601 601] (U32) (U16 U16 U32) Valu {SATURATES COMMUTES};
    VMadI32I16 "v_mad_i32_i16" Vop3 [498 885 602 602] (I32) (I16 I16 I32) Valu {SATURATES COMMUTES};
    VPermlane16B32 "v_permlane16_b32" Vop3 [X 887 603 603] (U32) (V1 S1 S1) Valu {READS_OLD CROSS_LANE};
    VPermlanex16B32 "v_permlanex16_b32" Vop3 [X 888 604 604] (U32) (V1 S1 S1) Valu {READS_OLD CROSS_LANE};
    VCndmaskB16 "v_cndmask_b16" Vop3 [X X 605 605] (U16) (U16 U16 MASK) Valu;
    VMaxminF32 "v_maxmin_f32" Vop3 [X X 606 617] (F32) (F32 F32 F32) Valu {COMMUTES} .mode(D32)
        .named(RDNA4, "v_maxmin_num_f32");
    VMinmaxF32 "v_minmax_f32" Vop3 [X X 607 616] (F32) (F32 F32 F32) Valu {COMMUTES} .mode(D32)
        .named(RDNA4, "v_minmax_num_f32");
    VMaxminF16 "v_maxmin_f16" Vop3 [X X 608 619] (F16) (F16 F16 F16) Valu {COMMUTES} .mode(D16)
        .named(RDNA4, "v_maxmin_num_f16");
    VMinmaxF16 "v_minmax_f16" Vop3 [X X 609 618] (F16) (F16 F16 F16) Valu {COMMUTES} .mode(D16)
        .named(RDNA4, "v_minmax_num_f16");
    VMaxminU32 "v_maxmin_u32" Vop3 [X X 610 610] (U32) (U32 U32 U32) Valu {COMMUTES};
    VMinmaxU32 "v_minmax_u32" Vop3 [X X 611 611] (U32) (U32 U32 U32) Valu {COMMUTES};
    VMaxminI32 "v_maxmin_i32" Vop3 [X X 612 612] (I32) (I32 I32 I32) Valu {COMMUTES};
    VMinmaxI32 "v_minmax_i32" Vop3 [X X 613 613] (I32) (I32 I32 I32) Valu {COMMUTES};
    VDot2F16F16 "v_dot2_f16_f16" Vop3 [X X 614 614] (F16) (PF16 PF16 F16) Valu {DOT COMMUTES} .mode(D16 | R16);
    VDot2Bf16Bf16 "v_dot2_bf16_bf16" Vop3 [X X 615 615] (BF16) (PBF16 PBF16 BF16) Valu {DOT COMMUTES};
    VDivScaleF32 "v_div_scale_f32" Vop3 [480 365 764 764] (F32 MASK) (F32 F32 F32) Valu .mode(D32 | R32);
    VDivScaleF64 "v_div_scale_f64" Vop3 [481 366 765 765] (F64 MASK) (F64 F64 F64) Double .mode(D16 | R16);
    VMadU64U32 "v_mad_u64_u32" Vop3 [488 374 766 766] (U64 MASK) (U32 U32 U64) IntMul {SATURATES COMMUTES}
        .named(RDNA4, "v_mad_co_u64_u32");
    VMadI64I32 "v_mad_i64_i32" Vop3 [489 375 767 767] (I64 MASK) (I32 I32 I64) IntMul {SATURATES COMMUTES}
        .named(RDNA4, "v_mad_co_i64_i32");
    VAddCoU32 "v_add_co_u32" Vop3 [X 783 768 768] (U32 MASK) (U32 U32) Valu {SATURATES COMMUTES} .at(CDNA, Vop2, 25);
    VSubCoU32 "v_sub_co_u32" Vop3 [X 784 769 769] (U32 MASK) (U32 U32) Valu {SATURATES} .at(CDNA, Vop2, 26)
        .twin(Op::VSubrevCoU32);
    VSubrevCoU32 "v_subrev_co_u32" Vop3 [X 793 770 770] (U32 MASK) (U32 U32) Valu {SATURATES} .at(CDNA, Vop2, 27)
        .twin(Op::VSubCoU32);
    VAddNcU16 "v_add_nc_u16" Vop3 [X 771 771 771] (U16) (U16 U16) Valu {SATURATES COMMUTES} .at(CDNA, Vop2, 38)
        .named(CDNA, "v_add_u16");
    VSubNcU16 "v_sub_nc_u16" Vop3 [X 772 772 772] (U16) (U16 U16) Valu {SATURATES} .at(CDNA, Vop2, 39)
        .twin(Op::VSubrevU16) .named(CDNA, "v_sub_u16");
    VMulLoU16 "v_mul_lo_u16" Vop3 [X 773 773 773] (U16) (U16 U16) Valu {COMMUTES} .at(CDNA, Vop2, 41);
    VCvtPkI16F32 "v_cvt_pk_i16_f32" Vop3 [X X 774 774] (U32) (F32 F32) Valu .mode(D32);
    VCvtPkU16F32 "v_cvt_pk_u16_f32" Vop3 [X X 775 775] (U32) (F32 F32) Valu .mode(D32);
    VMaxU16 "v_max_u16" Vop3 [X 777 777 777] (U16) (U16 U16) Valu {COMMUTES} .at(CDNA, Vop2, 47);
    VMaxI16 "v_max_i16" Vop3 [X 778 778 778] (I16) (I16 I16) Valu {COMMUTES} .at(CDNA, Vop2, 48);
    VMinU16 "v_min_u16" Vop3 [X 779 779 779] (U16) (U16 U16) Valu {COMMUTES} .at(CDNA, Vop2, 49);
    VMinI16 "v_min_i16" Vop3 [X 780 780 780] (I16) (I16 I16) Valu {COMMUTES} .at(CDNA, Vop2, 50);
    VAddNcI16 "v_add_nc_i16" Vop3 [670 781 781 781] (I16) (I16 I16) Valu {SATURATES COMMUTES} .named(CDNA, "v_add_i16");
    VSubNcI16 "v_sub_nc_i16" Vop3 [671 782 782 782] (I16) (I16 I16) Valu {SATURATES} .named(CDNA, "v_sub_i16");
    VPackB32F16 "v_pack_b32_f16" Vop3 [672 785 785 785] (U32) (F16 F16) Valu .mode(D16);
    VCvtPkNormI16F16 "v_cvt_pk_norm_i16_f16" Vop3 [665 786 786 786] (U32) (F16 F16) Valu .mode(D16)
        .named(OLD, "v_cvt_pknorm_i16_f16");
    VCvtPkNormU16F16 "v_cvt_pk_norm_u16_f16" Vop3 [666 787 787 787] (U32) (F16 F16) Valu .mode(D16)
        .named(OLD, "v_cvt_pknorm_u16_f16");
    VLdexpF32 "v_ldexp_f32" Vop3 [648 866 796 796] (F32) (F32 I32) Valu .mode(D32 | R32);
    VBfmB32 "v_bfm_b32" Vop3 [659 867 797 797] (U32) (U32 U32) Valu;
    VBcntU32B32 "v_bcnt_u32_b32" Vop3 [651 868 798 798] (U32) (U32 U32) Valu;
    VMbcntLoU32B32 "v_mbcnt_lo_u32_b32" Vop3 [652 869 799 799] (U32) (U32 U32) Valu;
    VMbcntHiU32B32 "v_mbcnt_hi_u32_b32" Vop3 [653 870 800 800] (U32) (U32 U32) Valu;
    VCvtPkNormI16F32 "v_cvt_pk_norm_i16_f32" Vop3 [660 872 801 801] (U32) (F32 F32) Valu .mode(D32)
        .named(OLD, "v_cvt_pknorm_i16_f32");
    VCvtPkNormU16F32 "v_cvt_pk_norm_u16_f32" Vop3 [661 873 802 802] (U32) (F32 F32) Valu .mode(D32)
        .named(OLD, "v_cvt_pknorm_u16_f32");
    VCvtPkU16U32 "v_cvt_pk_u16_u32" Vop3 [663 874 803 803] (U32) (U32 U32) Valu;
    VCvtPkI16I32 "v_cvt_pk_i16_i32" Vop3 [664 875 804 804] (U32) (U32 U32) Valu;
    VSubNcI32 "v_sub_nc_i32" Vop3 [669 886 805 805] (I32) (I32 I32) Valu {SATURATES} .named(CDNA, "v_sub_i32");
    VAddNcI32 "v_add_nc_i32" Vop3 [668 895 806 806] (I32) (I32 I32) Valu {SATURATES COMMUTES} .named(CDNA, "v_add_i32");
    VAddF64 "v_add_f64" Vop3 [640 356 807 X] (F64) (F64 F64) Double {COMMUTES} .at(RDNA4, Vop2, 2) .mode(D16 | R16);
    VMulF64 "v_mul_f64" Vop3 [641 357 808 X] (F64) (F64 F64) Double {COMMUTES} .at(RDNA4, Vop2, 6) .mode(D16 | R16);
    VMinF64 "v_min_f64" Vop3 [642 358 809 X] (F64) (F64 F64) Double {COMMUTES} .at(RDNA4, Vop2, 13) .mode(D16)
        .named(RDNA4, "v_min_num_f64");
    VMaxF64 "v_max_f64" Vop3 [643 359 810 X] (F64) (F64 F64) Double {COMMUTES} .at(RDNA4, Vop2, 14) .mode(D16)
        .named(RDNA4, "v_max_num_f64");
    VLdexpF64 "v_ldexp_f64" Vop3 [644 360 811 811] (F64) (F64 I32) Double .mode(D16 | R16);
    VMulLoU32 "v_mul_lo_u32" Vop3 [645 361 812 812] (U32) (U32 U32) IntMul {COMMUTES};
    VMulHiU32 "v_mul_hi_u32" Vop3 [646 362 813 813] (U32) (U32 U32) IntMul {COMMUTES};
    VMulHiI32 "v_mul_hi_i32" Vop3 [647 364 814 814] (I32) (I32 I32) IntMul {COMMUTES};
    VTrigPreopF64 "v_trig_preop_f64" Vop3 [658 372 815 815] (F64) (F64 I32) Double .mode(D16 | R16);
    VLshlrevB16 "v_lshlrev_b16" Vop3 [X 788 824 824] (U16) (U16 U16) Valu .at(CDNA, Vop2, 42);
    VLshrrevB16 "v_lshrrev_b16" Vop3 [X 775 825 825] (U16) (U16 U16) Valu .at(CDNA, Vop2, 43);
    VAshrrevI16 "v_ashrrev_i16" Vop3 [X 776 826 826] (I16) (I16 I16) Valu .at(CDNA, Vop2, 44);
    VLshlrevB64 "v_lshlrev_b64" Vop3 [655 767 828 X] (U64) (U32 U64) Valu64 .at(RDNA4, Vop2, 31);
    VLshrrevB64 "v_lshrrev_b64" Vop3 [656 768 829 829] (U64) (U32 U64) Valu64;
    VAshrrevI64 "v_ashrrev_i64" Vop3 [657 769 830 830] (I64) (U32 I64) Valu64;
    VReadlaneB32 "v_readlane_b32" Vop3 [649 864 864 864] (S1) (V1 S1) Valu {IGNORES_EXEC CROSS_LANE};
    VWritelaneB32 "v_writelane_b32" Vop3 [650 865 865 865] (U32) (S1 S1) Valu {READS_OLD IGNORES_EXEC CROSS_LANE};
    VAndB16 "v_and_b16" Vop3 [X X 866 866] (U16) (U16 U16) Valu {COMMUTES};
    VOrB16 "v_or_b16" Vop3 [X X 867 867] (U16) (U16 U16) Valu {COMMUTES};
    VXorB16 "v_xor_b16" Vop3 [X X 868 868] (U16) (U16 U16) Valu {COMMUTES};
    VMinimum3F32 "v_minimum3_f32" Vop3 [680 X X 557] (F32) (F32 F32 F32) Valu {COMMUTES} .not(GFX90A | GFX942)
        .mode(D32);
    VMaximum3F32 "v_maximum3_f32" Vop3 [681 X X 558] (F32) (F32 F32 F32) Valu {COMMUTES} .not(GFX90A | GFX942)
        .mode(D32);
    VMinimum3F16 "v_minimum3_f16" Vop3 [X X X 559] (F16) (F16 F16 F16) Valu {COMMUTES} .mode(D16);
    VMaximum3F16 "v_maximum3_f16" Vop3 [X X X 560] (F16) (F16 F16 F16) Valu {COMMUTES} .mode(D16);
    VMinimummaximumF32 "v_minimummaximum_f32" Vop3 [X X X 620] (F32) (F32 F32 F32) Valu .mode(D32);
    VMaximumminimumF32 "v_maximumminimum_f32" Vop3 [X X X 621] (F32) (F32 F32 F32) Valu .mode(D32);
    VMinimummaximumF16 "v_minimummaximum_f16" Vop3 [X X X 622] (F16) (F16 F16 F16) Valu .mode(D16);
    VMaximumminimumF16 "v_maximumminimum_f16" Vop3 [X X X 623] (F16) (F16 F16 F16) Valu .mode(D16);
    VSExpF32 "v_s_exp_f32" Vop3 [X X X 640] (F32) (F32) ScalarTrans {TRANSCENDENTAL} .scalar() .mode(R32);
    VSExpF16 "v_s_exp_f16" Vop3 [X X X 641] (F16) (F16) ScalarTrans {TRANSCENDENTAL} .scalar() .mode(D16 | R16);
    VSLogF32 "v_s_log_f32" Vop3 [X X X 642] (F32) (F32) ScalarTrans {TRANSCENDENTAL} .scalar() .mode(R32);
    VSLogF16 "v_s_log_f16" Vop3 [X X X 643] (F16) (F16) ScalarTrans {TRANSCENDENTAL} .scalar() .mode(D16 | R16);
    VSRcpF32 "v_s_rcp_f32" Vop3 [X X X 644] (F32) (F32) ScalarTrans {TRANSCENDENTAL} .scalar() .mode(R32);
    VSRcpF16 "v_s_rcp_f16" Vop3 [X X X 645] (F16) (F16) ScalarTrans {TRANSCENDENTAL} .scalar() .mode(D16 | R16);
    VSRsqF32 "v_s_rsq_f32" Vop3 [X X X 646] (F32) (F32) ScalarTrans {TRANSCENDENTAL} .scalar() .mode(R32);
    VSRsqF16 "v_s_rsq_f16" Vop3 [X X X 647] (F16) (F16) ScalarTrans {TRANSCENDENTAL} .scalar() .mode(D16 | R16);
    VSSqrtF32 "v_s_sqrt_f32" Vop3 [X X X 648] (F32) (F32) ScalarTrans {TRANSCENDENTAL} .scalar() .mode(R32);
    VSSqrtF16 "v_s_sqrt_f16" Vop3 [X X X 649] (F16) (F16) ScalarTrans {TRANSCENDENTAL} .scalar() .mode(D16 | R16);
    VPermlane16VarB32 "v_permlane16_var_b32" Vop3 [X X X 783] (U32) (V1 V1) Valu {READS_OLD CROSS_LANE};
    VPermlanex16VarB32 "v_permlanex16_var_b32" Vop3 [X X X 784] (U32) (V1 V1) Valu {READS_OLD CROSS_LANE};
    VMinimumF64 "v_minimum_f64" Vop3 [X X X 833] (F64) (F64 F64) Double {COMMUTES} .mode(D16);
    VMaximumF64 "v_maximum_f64" Vop3 [X X X 834] (F64) (F64 F64) Double {COMMUTES} .mode(D16);
    VMinimumF32 "v_minimum_f32" Vop3 [X X X 869] (F32) (F32 F32) Valu {COMMUTES} .mode(D32);
    VMaximumF32 "v_maximum_f32" Vop3 [X X X 870] (F32) (F32 F32) Valu {COMMUTES} .mode(D32);
    VMinimumF16 "v_minimum_f16" Vop3 [X X X 871] (F16) (F16 F16) Valu {COMMUTES} .mode(D16);
    VMaximumF16 "v_maximum_f16" Vop3 [X X X 872] (F16) (F16 F16) Valu {COMMUTES} .mode(D16);
    VCvtPkFp8F32 "v_cvt_pk_fp8_f32" Vop3 [674 X X 873] (U32) (F32 F32) Convert {READS_OLD} .not(GFX90A) .mode(D32);
    VCvtPkBf8F32 "v_cvt_pk_bf8_f32" Vop3 [675 X X 874] (U32) (F32 F32) Convert {READS_OLD} .not(GFX90A) .mode(D32);
    VCvtSrFp8F32 "v_cvt_sr_fp8_f32" Vop3 [676 X X 875] (U32) (F32 U32) Convert {READS_OLD} .not(GFX90A) .mode(D32);
    VCvtSrBf8F32 "v_cvt_sr_bf8_f32" Vop3 [677 X X 876] (U32) (F32 U32) Convert {READS_OLD} .not(GFX90A) .mode(D32);
    VMadLegacyF16 "v_mad_legacy_f16" Vop3 [490 X X X] (F16) (F16 F16 F16) Valu {COMMUTES} .mode(R16);
    VMadLegacyU16 "v_mad_legacy_u16" Vop3 [491 X X X] (U16) (U16 U16 U16) Valu {SATURATES COMMUTES};
    VMadLegacyI16 "v_mad_legacy_i16" Vop3 [492 X X X] (I16) (I16 I16 I16) Valu {SATURATES COMMUTES};
    VFmaLegacyF16 "v_fma_legacy_f16" Vop3 [494 X X X] (F16) (F16 F16 F16) Valu {COMMUTES} .mode(D16 | R16);
    VDivFixupLegacyF16 "v_div_fixup_legacy_f16" Vop3 [495 X X X] (F16) (F16 F16 F16) Valu .mode(D16 | R16);
    VMadF16 "v_mad_f16" Vop3 [515 X X X] (F16) (F16 F16 F16) Valu {COMMUTES} .mode(R16);
    VLshlAddU64 "v_lshl_add_u64" Vop3 [520 X X X] (U64) (U64 U32 U64) Valu64 .not(GFX90A);
    VBitop3B16 "v_bitop3_b16" Vop3 [563 X X X] (U16) (U16 U16 U16) Valu .not(GFX90A | GFX942) .immediate(Unsigned);
    VBitop3B32 "v_bitop3_b32" Vop3 [564 X X X] (U32) (U32 U32 U32) Valu .not(GFX90A | GFX942) .immediate(Unsigned);
    VCvtScalef32PkFp8F32 "v_cvt_scalef32_pk_fp8_f32" Vop3 [565 X X X] (U32) (F32 F32 F32) Valu {READS_OLD}
        .not(GFX90A | GFX942) .mode(D32);
    VCvtScalef32PkBf8F32 "v_cvt_scalef32_pk_bf8_f32" Vop3 [566 X X X] (U32) (F32 F32 F32) Valu {READS_OLD}
        .not(GFX90A | GFX942) .mode(D32);
    VCvtScalef32PkF32Fp8 "v_cvt_scalef32_pk_f32_fp8" Vop3 [569 X X X] (PF32) (U32 F32) Valu .not(GFX90A | GFX942)
        .mode(D32 | R32);
    VCvtScalef32PkF32Bf8 "v_cvt_scalef32_pk_f32_bf8" Vop3 [570 X X X] (PF32) (U32 F32) Valu .not(GFX90A | GFX942)
        .mode(D32 | R32);
    VCvtScalef32F32Fp8 "v_cvt_scalef32_f32_fp8" Vop3 [571 X X X] (F32) (U32 F32) Valu .not(GFX90A | GFX942)
        .mode(D32 | R32);
    VCvtScalef32F32Bf8 "v_cvt_scalef32_f32_bf8" Vop3 [572 X X X] (F32) (U32 F32) Valu .not(GFX90A | GFX942)
        .mode(D32 | R32);
    VCvtScalef32PkFp8F16 "v_cvt_scalef32_pk_fp8_f16" Vop3 [576 X X X] (U32) (PF16 F32) Valu {READS_OLD}
        .not(GFX90A | GFX942) .mode(D16 | D32);
    VCvtScalef32PkBf8F16 "v_cvt_scalef32_pk_bf8_f16" Vop3 [577 X X X] (U32) (PF16 F32) Valu {READS_OLD}
        .not(GFX90A | GFX942) .mode(D16 | D32);
    VCvtScalef32PkFp8Bf16 "v_cvt_scalef32_pk_fp8_bf16" Vop3 [580 X X X] (U32) (PBF16 F32) Valu {READS_OLD}
        .not(GFX90A | GFX942) .mode(D32);
    VCvtScalef32PkBf8Bf16 "v_cvt_scalef32_pk_bf8_bf16" Vop3 [581 X X X] (U32) (PBF16 F32) Valu {READS_OLD}
        .not(GFX90A | GFX942) .mode(D32);
    VCvtScalef32PkF16Fp8 "v_cvt_scalef32_pk_f16_fp8" Vop3 [584 X X X] (PF16) (U32 F32) Valu .not(GFX90A | GFX942)
        .mode(D16 | D32 | R16);
    VCvtScalef32PkF16Bf8 "v_cvt_scalef32_pk_f16_bf8" Vop3 [585 X X X] (PF16) (U32 F32) Valu .not(GFX90A | GFX942)
        .mode(D16 | D32 | R16);
    VCvtScalef32F16Fp8 "v_cvt_scalef32_f16_fp8" Vop3 [586 X X X] (PF16) (U32 F32) Valu {READS_OLD}
        .not(GFX90A | GFX942) .mode(D16 | D32 | R16);
    VCvtScalef32F16Bf8 "v_cvt_scalef32_f16_bf8" Vop3 [587 X X X] (PF16) (U32 F32) Valu {READS_OLD}
        .not(GFX90A | GFX942) .mode(D16 | D32 | R16);
    VAshrPkI8I32 "v_ashr_pk_i8_i32" Vop3 [613 X X X] (U16) (I32 I32 U32) Valu .not(GFX90A | GFX942);
    VAshrPkU8I32 "v_ashr_pk_u8_i32" Vop3 [614 X X X] (U16) (I32 I32 U32) Valu .not(GFX90A | GFX942);
    VCvtPkF16F32 "v_cvt_pk_f16_f32" Vop3 [615 X X X] (PF16) (F32 F32) Valu .not(GFX90A | GFX942) .mode(D16 | D32);
    VCvtPkBf16F32 "v_cvt_pk_bf16_f32" Vop3 [616 X X X] (PBF16) (F32 F32) Valu .not(GFX90A | GFX942) .mode(D32);
    VCvtScalef32PkBf16Fp8 "v_cvt_scalef32_pk_bf16_fp8" Vop3 [617 X X X] (PBF16) (U32 F32) Valu .not(GFX90A | GFX942)
        .mode(D32);
    VCvtScalef32PkBf16Bf8 "v_cvt_scalef32_pk_bf16_bf8" Vop3 [618 X X X] (PBF16) (U32 F32) Valu .not(GFX90A | GFX942)
        .mode(D32);
    VCvtSrF16F32 "v_cvt_sr_f16_f32" Vop3 [678 X X X] (U32) (F32 U32) Valu {READS_OLD} .not(GFX90A | GFX942) .mode(D32);
    VCvtSrBf16F32 "v_cvt_sr_bf16_f32" Vop3 [679 X X X] (U32) (F32 U32) Valu {READS_OLD} .not(GFX90A | GFX942)
        .mode(D32);
    VMadLegacyF32 "v_mad_legacy_f32" Vop3 [448 X X X] (F32) (F32 F32 F32) Valu {COMMUTES} .not(CDNA3) .mode(R32);
    VMadF32 "v_mad_f32" Vop3 [449 X X X] (F32) (F32 F32 F32) Valu {COMMUTES} .not(CDNA3) .mode(R32);

    VPkMadI16 "v_pk_mad_i16" Vop3p [0 0 0 0] (PI16) (PI16 PI16 PI16) Valu {SATURATES COMMUTES};
    VPkMulLoU16 "v_pk_mul_lo_u16" Vop3p [1 1 1 1] (PI16) (PI16 PI16) Valu {COMMUTES};
    VPkAddI16 "v_pk_add_i16" Vop3p [2 2 2 2] (PI16) (PI16 PI16) Valu {SATURATES COMMUTES};
    VPkSubI16 "v_pk_sub_i16" Vop3p [3 3 3 3] (PI16) (PI16 PI16) Valu {SATURATES};
    VPkLshlrevB16 "v_pk_lshlrev_b16" Vop3p [4 4 4 4] (PI16) (PI16 PI16) Valu;
    VPkLshrrevB16 "v_pk_lshrrev_b16" Vop3p [5 5 5 5] (PI16) (PI16 PI16) Valu;
    VPkAshrrevI16 "v_pk_ashrrev_i16" Vop3p [6 6 6 6] (PI16) (PI16 PI16) Valu;
    VPkMaxI16 "v_pk_max_i16" Vop3p [7 7 7 7] (PI16) (PI16 PI16) Valu {COMMUTES};
    VPkMinI16 "v_pk_min_i16" Vop3p [8 8 8 8] (PI16) (PI16 PI16) Valu {COMMUTES};
    VPkMadU16 "v_pk_mad_u16" Vop3p [9 9 9 9] (PI16) (PI16 PI16 PI16) Valu {SATURATES COMMUTES};
    VPkAddU16 "v_pk_add_u16" Vop3p [10 10 10 10] (PI16) (PI16 PI16) Valu {SATURATES COMMUTES};
    VPkSubU16 "v_pk_sub_u16" Vop3p [11 11 11 11] (PI16) (PI16 PI16) Valu {SATURATES};
    VPkMaxU16 "v_pk_max_u16" Vop3p [12 12 12 12] (PI16) (PI16 PI16) Valu {COMMUTES};
    VPkMinU16 "v_pk_min_u16" Vop3p [13 13 13 13] (PI16) (PI16 PI16) Valu {COMMUTES};
    VPkFmaF16 "v_pk_fma_f16" Vop3p [14 14 14 14] (PF16) (PF16 PF16 PF16) Valu {COMMUTES} .mode(D16 | R16);
    VPkAddF16 "v_pk_add_f16" Vop3p [15 15 15 15] (PF16) (PF16 PF16) Valu {COMMUTES} .mode(D16 | R16);
    VPkMulF16 "v_pk_mul_f16" Vop3p [16 16 16 16] (PF16) (PF16 PF16) Valu {COMMUTES} .mode(D16 | R16);
    VPkMinF16 "v_pk_min_f16" Vop3p [17 17 17 27] (PF16) (PF16 PF16) Valu {COMMUTES} .mode(D16)
        .named(RDNA4, "v_pk_min_num_f16");
    VPkMaxF16 "v_pk_max_f16" Vop3p [18 18 18 28] (PF16) (PF16 PF16) Valu {COMMUTES} .mode(D16)
        .named(RDNA4, "v_pk_max_num_f16");
    VDot2F32F16 "v_dot2_f32_f16" Vop3p [35 19 19 19] (F32) (PF16 PF16 F32) Valu {DOT COMMUTES} .mode(D16 | D32 | R32);
    VDot4I32Iu8 "v_dot4_i32_iu8" Vop3p [X X 22 22] (I32) (U32 U32 U32) Valu {SATURATES DOT};
    VDot4U32U8 "v_dot4_u32_u8" Vop3p [41 23 23 23] (U32) (U32 U32 U32) Valu {SATURATES DOT COMMUTES};
    VDot8I32Iu4 "v_dot8_i32_iu4" Vop3p [X X 24 24] (I32) (U32 U32 U32) Valu {SATURATES DOT};
    VDot8U32U4 "v_dot8_u32_u4" Vop3p [43 25 25 25] (U32) (U32 U32 U32) Valu {SATURATES DOT COMMUTES};
    VDot2F32Bf16 "v_dot2_f32_bf16" Vop3p [26 X 26 26] (F32) (PBF16 PBF16 F32) Valu {DOT COMMUTES} .not(GFX90A | GFX942)
        .mode(D32 | R32);
    VFmaMixF32 "v_fma_mix_f32" Vop3p [32 32 32 32] (F32) (F32 F32 F32) Valu {COMMUTES} .mode(D16 | D32 | R32);
    VFmaMixloF16 "v_fma_mixlo_f16" Vop3p [33 33 33 33] (PF16) (F32 F32 F32) Valu {READS_OLD COMMUTES}
        .mode(D16 | D32 | R16 | R32);
    VFmaMixhiF16 "v_fma_mixhi_f16" Vop3p [34 34 34 34] (PF16) (F32 F32 F32) Valu {READS_OLD COMMUTES}
        .mode(D16 | D32 | R16 | R32);
    VPkMinimumF16 "v_pk_minimum_f16" Vop3p [X X X 29] (PF16) (PF16 PF16) Valu {COMMUTES} .mode(D16);
    VPkMaximumF16 "v_pk_maximum_f16" Vop3p [X X X 30] (PF16) (PF16 PF16) Valu {COMMUTES} .mode(D16);
    VDot4F32Fp8Bf8 "v_dot4_f32_fp8_bf8" Vop3p [X X X 36] (F32) (U32 U32 F32) Valu {DOT} .mode(D32 | R32);
    VDot4F32Bf8Fp8 "v_dot4_f32_bf8_fp8" Vop3p [X X X 37] (F32) (U32 U32 F32) Valu {DOT} .mode(D32 | R32);
    VDot4F32Fp8Fp8 "v_dot4_f32_fp8_fp8" Vop3p [X X X 38] (F32) (U32 U32 F32) Valu {DOT COMMUTES} .mode(D32 | R32);
    VDot4F32Bf8Bf8 "v_dot4_f32_bf8_bf8" Vop3p [X X X 39] (F32) (U32 U32 F32) Valu {DOT COMMUTES} .mode(D32 | R32);
    VDot2I32I16 "v_dot2_i32_i16" Vop3p [38 20 X X] (I32) (PI16 PI16 I32) Valu {SATURATES DOT COMMUTES};
    VDot2U32U16 "v_dot2_u32_u16" Vop3p [39 21 X X] (I32) (PI16 PI16 I32) Valu {SATURATES DOT COMMUTES};
    VDot4I32I8 "v_dot4_i32_i8" Vop3p [40 22 X X] (I32) (U32 U32 U32) Valu {SATURATES DOT COMMUTES};
    VDot8I32I4 "v_dot8_i32_i4" Vop3p [42 24 X X] (I32) (U32 U32 U32) Valu {SATURATES DOT COMMUTES};
    VPkFmaF32 "v_pk_fma_f32" Vop3p [48 X X X] (PF32) (PF32 PF32 PF32) Valu {COMMUTES} .mode(D32 | R32);
    VPkMulF32 "v_pk_mul_f32" Vop3p [49 X X X] (PF32) (PF32 PF32) Valu {COMMUTES} .mode(D32 | R32);
    VPkAddF32 "v_pk_add_f32" Vop3p [50 X X X] (PF32) (PF32 PF32) Valu {COMMUTES} .mode(D32 | R32);
    VPkMovB32 "v_pk_mov_b32" Vop3p [51 X X X] (PF32) (PF32 PF32) Valu;
    VAccvgprReadB32 "v_accvgpr_read_b32" Vop3p [88 X X X] (U32) (A1) Valu;
    VAccvgprWriteB32 "v_accvgpr_write_b32" Vop3p [89 X X X] (A1) (U32) Valu;
    VPkMinimum3F16 "v_pk_minimum3_f16" Vop3p [27 X X X] (PF16) (PF16 PF16 PF16) Valu {COMMUTES} .not(GFX90A | GFX942)
        .mode(D16);
    VPkMaximum3F16 "v_pk_maximum3_f16" Vop3p [28 X X X] (PF16) (PF16 PF16 PF16) Valu {COMMUTES} .not(GFX90A | GFX942)
        .mode(D16);
}
