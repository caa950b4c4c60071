//! Scalar ALU and program control.

family! { scalar_rows $
    SAddU32 "s_add_u32" Sop2 [0 0 0 0] (U32) (U32 U32) Salu {WRITES_SCC COMMUTES} .named(RDNA4, "s_add_co_u32");
    SSubU32 "s_sub_u32" Sop2 [1 1 1 1] (U32) (U32 U32) Salu {WRITES_SCC} .named(RDNA4, "s_sub_co_u32");
    SAddI32 "s_add_i32" Sop2 [2 2 2 2] (I32) (I32 I32) Salu {WRITES_SCC COMMUTES} .named(RDNA4, "s_add_co_i32");
    SSubI32 "s_sub_i32" Sop2 [3 3 3 3] (I32) (I32 I32) Salu {WRITES_SCC} .named(RDNA4, "s_sub_co_i32");
    SAddcU32 "s_addc_u32" Sop2 [4 4 4 4] (U32) (U32 U32) Salu {WRITES_SCC READS_SCC COMMUTES}
        .named(RDNA4, "s_add_co_ci_u32");
    SSubbU32 "s_subb_u32" Sop2 [5 5 5 5] (U32) (U32 U32) Salu {WRITES_SCC READS_SCC} .named(RDNA4, "s_sub_co_ci_u32");
    SAbsdiffI32 "s_absdiff_i32" Sop2 [42 44 6 6] (I32) (I32 I32) Salu {WRITES_SCC COMMUTES};
    SLshlB32 "s_lshl_b32" Sop2 [28 30 8 8] (U32) (U32 U32) Salu {WRITES_SCC};
    SLshlB64 "s_lshl_b64" Sop2 [29 31 9 9] (U64) (U64 U32) Salu {WRITES_SCC};
    SLshrB32 "s_lshr_b32" Sop2 [30 32 10 10] (U32) (U32 U32) Salu {WRITES_SCC};
    SLshrB64 "s_lshr_b64" Sop2 [31 33 11 11] (U64) (U64 U32) Salu {WRITES_SCC};
    SAshrI32 "s_ashr_i32" Sop2 [32 34 12 12] (I32) (I32 I32) Salu {WRITES_SCC};
    SAshrI64 "s_ashr_i64" Sop2 [33 35 13 13] (I64) (I64 U32) Salu {WRITES_SCC};
    SLshl1AddU32 "s_lshl1_add_u32" Sop2 [46 46 14 14] (U32) (U32 U32) Salu {WRITES_SCC};
    SLshl2AddU32 "s_lshl2_add_u32" Sop2 [47 47 15 15] (U32) (U32 U32) Salu {WRITES_SCC};
    SLshl3AddU32 "s_lshl3_add_u32" Sop2 [48 48 16 16] (U32) (U32 U32) Salu {WRITES_SCC};
    SLshl4AddU32 "s_lshl4_add_u32" Sop2 [49 49 17 17] (U32) (U32 U32) Salu {WRITES_SCC};
    SMinI32 "s_min_i32" Sop2 [6 6 18 18] (I32) (I32 I32) Salu {WRITES_SCC COMMUTES};
    SMinU32 "s_min_u32" Sop2 [7 7 19 19] (U32) (U32 U32) Salu {WRITES_SCC COMMUTES};
    SMaxI32 "s_max_i32" Sop2 [8 8 20 20] (I32) (I32 I32) Salu {WRITES_SCC COMMUTES};
    SMaxU32 "s_max_u32" Sop2 [9 9 21 21] (U32) (U32 U32) Salu {WRITES_SCC COMMUTES};
    SAndB32 "s_and_b32" Sop2 [12 14 22 22] (U32) (U32 U32) Salu {WRITES_SCC COMMUTES};
    SAndB64 "s_and_b64" Sop2 [13 15 23 23] (U64) (U64 U64) Salu {WRITES_SCC COMMUTES};
    SOrB32 "s_or_b32" Sop2 [14 16 24 24] (U32) (U32 U32) Salu {WRITES_SCC COMMUTES};
    SOrB64 "s_or_b64" Sop2 [15 17 25 25] (U64) (U64 U64) Salu {WRITES_SCC COMMUTES};
    SXorB32 "s_xor_b32" Sop2 [16 18 26 26] (U32) (U32 U32) Salu {WRITES_SCC COMMUTES};
    SXorB64 "s_xor_b64" Sop2 [17 19 27 27] (U64) (U64 U64) Salu {WRITES_SCC COMMUTES};
    SNandB32 "s_nand_b32" Sop2 [22 24 28 28] (U32) (U32 U32) Salu {WRITES_SCC COMMUTES};
    SNandB64 "s_nand_b64" Sop2 [23 25 29 29] (U64) (U64 U64) Salu {WRITES_SCC COMMUTES};
    SNorB32 "s_nor_b32" Sop2 [24 26 30 30] (U32) (U32 U32) Salu {WRITES_SCC COMMUTES};
    SNorB64 "s_nor_b64" Sop2 [25 27 31 31] (U64) (U64 U64) Salu {WRITES_SCC COMMUTES};
    SXnorB32 "s_xnor_b32" Sop2 [26 28 32 32] (U32) (U32 U32) Salu {WRITES_SCC COMMUTES};
    SXnorB64 "s_xnor_b64" Sop2 [27 29 33 33] (U64) (U64 U64) Salu {WRITES_SCC COMMUTES};
    SAndNot1B32 "s_and_not1_b32" Sop2 [18 20 34 34] (U32) (U32 U32) Salu {WRITES_SCC} .named(OLD, "s_andn2_b32");
    SAndNot1B64 "s_and_not1_b64" Sop2 [19 21 35 35] (U64) (U64 U64) Salu {WRITES_SCC} .named(OLD, "s_andn2_b64");
    SOrNot1B32 "s_or_not1_b32" Sop2 [20 22 36 36] (U32) (U32 U32) Salu {WRITES_SCC} .named(OLD, "s_orn2_b32");
    SOrNot1B64 "s_or_not1_b64" Sop2 [21 23 37 37] (U64) (U64 U64) Salu {WRITES_SCC} .named(OLD, "s_orn2_b64");
    SBfeU32 "s_bfe_u32" Sop2 [37 39 38 38] (U32) (U32 U32) Salu {WRITES_SCC};
    SBfeI32 "s_bfe_i32" Sop2 [38 40 39 39] (I32) (I32 I32) Salu {WRITES_SCC};
    SBfeU64 "s_bfe_u64" Sop2 [39 41 40 40] (U64) (U64 U32) Salu {WRITES_SCC};
    SBfeI64 "s_bfe_i64" Sop2 [40 42 41 41] (I64) (I64 U32) Salu {WRITES_SCC};
    SBfmB32 "s_bfm_b32" Sop2 [34 36 42 42] (U32) (U32 U32) Salu;
    SBfmB64 "s_bfm_b64" Sop2 [35 37 43 43] (U64) (U32 U32) Salu;
    SMulI32 "s_mul_i32" Sop2 [36 38 44 44] (I32) (I32 I32) Salu {COMMUTES};
    SMulHiU32 "s_mul_hi_u32" Sop2 [44 53 45 45] (U32) (U32 U32) Salu {COMMUTES};
    SMulHiI32 "s_mul_hi_i32" Sop2 [45 54 46 46] (I32) (I32 I32) Salu {COMMUTES};
    SCselectB32 "s_cselect_b32" Sop2 [10 10 48 48] (U32) (U32 U32) Salu {READS_SCC};
    SCselectB64 "s_cselect_b64" Sop2 [11 11 49 49] (U64) (U64 U64) Salu {READS_SCC};
    SPackLlB32B16 "s_pack_ll_b32_b16" Sop2 [50 50 50 50] (U32) (U32 U32) Salu;
    SPackLhB32B16 "s_pack_lh_b32_b16" Sop2 [51 51 51 51] (U32) (U32 U32) Salu;
    SPackHhB32B16 "s_pack_hh_b32_b16" Sop2 [52 52 52 52] (U32) (U32 U32) Salu;
    SPackHlB32B16 "s_pack_hl_b32_b16" Sop2 [X X 53 53] (U32) (U32 U32) Salu;
    SAddF32 "s_add_f32" Sop2 [X X 64 64] (F32) (F32 F32) Sfpu {COMMUTES} .not(GFX1100) .mode(D32 | R32);
    SSubF32 "s_sub_f32" Sop2 [X X 65 65] (F32) (F32 F32) Sfpu .not(GFX1100) .mode(D32 | R32);
    SMinF32 "s_min_f32" Sop2 [X X 66 66] (F32) (F32 F32) Sfpu {COMMUTES} .not(GFX1100) .mode(D32)
        .named(RDNA4, "s_min_num_f32");
    SMaxF32 "s_max_f32" Sop2 [X X 67 67] (F32) (F32 F32) Sfpu {COMMUTES} .not(GFX1100) .mode(D32)
        .named(RDNA4, "s_max_num_f32");
    SMulF32 "s_mul_f32" Sop2 [X X 68 68] (F32) (F32 F32) Sfpu {COMMUTES} .not(GFX1100) .mode(D32 | R32);
    SFmaakF32 "s_fmaak_f32" Sop2 [X X 69 69] (F32) (F32 F32 K32) Sfpu {COMMUTES} .not(GFX1100) .mode(D32 | R32);
    SFmamkF32 "s_fmamk_f32" Sop2 [X X 70 70] (F32) (F32 K32 F32) Sfpu .not(GFX1100) .mode(D32 | R32);
    SFmacF32 "s_fmac_f32" Sop2 [X X 71 71] (F32) (F32 F32) Sfpu {READS_OLD COMMUTES} .not(GFX1100) .mode(D32 | R32);
    SCvtPkRtzF16F32 "s_cvt_pk_rtz_f16_f32" Sop2 [X X 72 72] (PF16) (F32 F32) Sfpu .not(GFX1100) .mode(D16 | D32);
    SAddF16 "s_add_f16" Sop2 [X X 73 73] (F16) (F16 F16) Sfpu {COMMUTES} .not(GFX1100) .mode(D16 | R16);
    SSubF16 "s_sub_f16" Sop2 [X X 74 74] (F16) (F16 F16) Sfpu .not(GFX1100) .mode(D16 | R16);
    SMinF16 "s_min_f16" Sop2 [X X 75 75] (F16) (F16 F16) Sfpu {COMMUTES} .not(GFX1100) .mode(D16)
        .named(RDNA4, "s_min_num_f16");
    SMaxF16 "s_max_f16" Sop2 [X X 76 76] (F16) (F16 F16) Sfpu {COMMUTES} .not(GFX1100) .mode(D16)
        .named(RDNA4, "s_max_num_f16");
    SMulF16 "s_mul_f16" Sop2 [X X 77 77] (F16) (F16 F16) Sfpu {COMMUTES} .not(GFX1100) .mode(D16 | R16);
    SFmacF16 "s_fmac_f16" Sop2 [X X 78 78] (F16) (F16 F16) Sfpu {READS_OLD COMMUTES} .not(GFX1100) .mode(D16 | R16);
    SMinimumF32 "s_minimum_f32" Sop2 [X X X 79] (F32) (F32 F32) Sfpu {COMMUTES} .mode(D32);
    SMaximumF32 "s_maximum_f32" Sop2 [X X X 80] (F32) (F32 F32) Sfpu {COMMUTES} .mode(D32);
    SMinimumF16 "s_minimum_f16" Sop2 [X X X 81] (F16) (F16 F16) Sfpu {COMMUTES} .mode(D16);
    SMaximumF16 "s_maximum_f16" Sop2 [X X X 82] (F16) (F16 F16) Sfpu {COMMUTES} .mode(D16);
    SAddNcU64 "s_add_nc_u64" Sop2 [X X X 83] (U64) (U64 U64) Salu {COMMUTES};
    SSubNcU64 "s_sub_nc_u64" Sop2 [X X X 84] (U64) (U64 U64) Salu;
    SMulU64 "s_mul_u64" Sop2 [X X X 85] (U64) (U64 U64) Salu {COMMUTES};

    SMovB32 "s_mov_b32" Sop1 [0 3 0 0] (U32) (U32) Salu;
    SMovB64 "s_mov_b64" Sop1 [1 4 1 1] (U64) (U64) Salu;
    SCmovB32 "s_cmov_b32" Sop1 [2 5 2 2] (U32) (U32) Salu {READS_OLD READS_SCC};
    SCmovB64 "s_cmov_b64" Sop1 [3 6 3 3] (U64) (U64) Salu {READS_OLD READS_SCC};
    SBrevB32 "s_brev_b32" Sop1 [8 11 4 4] (U32) (U32) Salu;
    SBrevB64 "s_brev_b64" Sop1 [9 12 5 5] (U64) (U64) Salu;
    SCtzI32B32 "s_ctz_i32_b32" Sop1 [16 19 8 8] (I32) (U32) Salu .named(OLD, "s_ff1_i32_b32");
    SCtzI32B64 "s_ctz_i32_b64" Sop1 [17 20 9 9] (I32) (U64) Salu .named(OLD, "s_ff1_i32_b64");
    SClzI32U32 "s_clz_i32_u32" Sop1 [18 21 10 10] (I32) (U32) Salu .named(OLD, "s_flbit_i32_b32");
    SClzI32U64 "s_clz_i32_u64" Sop1 [19 22 11 11] (I32) (U64) Salu .named(OLD, "s_flbit_i32_b64");
    SClsI32 "s_cls_i32" Sop1 [20 23 12 12] (I32) (I32) Salu .named(OLD, "s_flbit_i32");
    SClsI32I64 "s_cls_i32_i64" Sop1 [21 24 13 13] (I32) (I64) Salu .named(OLD, "s_flbit_i32_i64");
    SSextI32I8 "s_sext_i32_i8" Sop1 [22 25 14 14] (I32) (I32) Salu;
    SSextI32I16 "s_sext_i32_i16" Sop1 [23 26 15 15] (I32) (I32) Salu;
    SBitset0B32 "s_bitset0_b32" Sop1 [24 27 16 16] (U32) (U32) Salu {READS_OLD};
    SBitset0B64 "s_bitset0_b64" Sop1 [25 28 17 17] (U64) (U32) Salu {READS_OLD};
    SBitset1B32 "s_bitset1_b32" Sop1 [26 29 18 18] (U32) (U32) Salu {READS_OLD};
    SBitset1B64 "s_bitset1_b64" Sop1 [27 30 19 19] (U64) (U32) Salu {READS_OLD};
    SBitreplicateB64B32 "s_bitreplicate_b64_b32" Sop1 [55 59 20 20] (U64) (U32) Salu;
    SAbsI32 "s_abs_i32" Sop1 [48 52 21 21] (I32) (I32) Salu {WRITES_SCC};
    SBcnt0I32B32 "s_bcnt0_i32_b32" Sop1 [10 13 22 22] (I32) (U32) Salu {WRITES_SCC};
    SBcnt0I32B64 "s_bcnt0_i32_b64" Sop1 [11 14 23 23] (I32) (U64) Salu {WRITES_SCC};
    SBcnt1I32B32 "s_bcnt1_i32_b32" Sop1 [12 15 24 24] (I32) (U32) Salu {WRITES_SCC};
    SBcnt1I32B64 "s_bcnt1_i32_b64" Sop1 [13 16 25 25] (I32) (U64) Salu {WRITES_SCC};
    SQuadmaskB32 "s_quadmask_b32" Sop1 [40 44 26 26] (U32) (U32) Salu {WRITES_SCC};
    SQuadmaskB64 "s_quadmask_b64" Sop1 [41 45 27 27] (U64) (U64) Salu {WRITES_SCC};
    SWqmB32 "s_wqm_b32" Sop1 [6 9 28 28] (U32) (U32) Salu {WRITES_SCC};
    SWqmB64 "s_wqm_b64" Sop1 [7 10 29 29] (U64) (U64) Salu {WRITES_SCC};
    SNotB32 "s_not_b32" Sop1 [4 7 30 30] (U32) (U32) Salu {WRITES_SCC};
    SNotB64 "s_not_b64" Sop1 [5 8 31 31] (U64) (U64) Salu {WRITES_SCC};
    SAndSaveexecB32 "s_and_saveexec_b32" Sop1 [X 60 32 32] (U32) (U32) Salu {WRITES_SCC READS_EXEC WRITES_EXEC};
    SAndSaveexecB64 "s_and_saveexec_b64" Sop1 [32 36 33 33] (U64) (U64) Salu {WRITES_SCC READS_EXEC WRITES_EXEC};
    SOrSaveexecB32 "s_or_saveexec_b32" Sop1 [X 61 34 34] (U32) (U32) Salu {WRITES_SCC READS_EXEC WRITES_EXEC};
    SOrSaveexecB64 "s_or_saveexec_b64" Sop1 [33 37 35 35] (U64) (U64) Salu {WRITES_SCC READS_EXEC WRITES_EXEC};
    SXorSaveexecB32 "s_xor_saveexec_b32" Sop1 [X 62 36 36] (U32) (U32) Salu {WRITES_SCC READS_EXEC WRITES_EXEC};
    SXorSaveexecB64 "s_xor_saveexec_b64" Sop1 [34 38 37 37] (U64) (U64) Salu {WRITES_SCC READS_EXEC WRITES_EXEC};
    SNandSaveexecB32 "s_nand_saveexec_b32" Sop1 [X 65 38 38] (U32) (U32) Salu {WRITES_SCC READS_EXEC WRITES_EXEC};
    SNandSaveexecB64 "s_nand_saveexec_b64" Sop1 [37 41 39 39] (U64) (U64) Salu {WRITES_SCC READS_EXEC WRITES_EXEC};
    SNorSaveexecB32 "s_nor_saveexec_b32" Sop1 [X 66 40 40] (U32) (U32) Salu {WRITES_SCC READS_EXEC WRITES_EXEC};
    SNorSaveexecB64 "s_nor_saveexec_b64" Sop1 [38 42 41 41] (U64) (U64) Salu {WRITES_SCC READS_EXEC WRITES_EXEC};
    SXnorSaveexecB32 "s_xnor_saveexec_b32" Sop1 [X 67 42 42] (U32) (U32) Salu {WRITES_SCC READS_EXEC WRITES_EXEC};
    SXnorSaveexecB64 "s_xnor_saveexec_b64" Sop1 [39 43 43 43] (U64) (U64) Salu {WRITES_SCC READS_EXEC WRITES_EXEC};
    SAndNot0SaveexecB32 "s_and_not0_saveexec_b32" Sop1 [X 68 44 44] (U32) (U32) Salu {WRITES_SCC READS_EXEC WRITES_EXEC}
        .named(RDNA2, "s_andn1_saveexec_b32");
    SAndNot0SaveexecB64 "s_and_not0_saveexec_b64" Sop1 [51 55 45 45] (U64) (U64) Salu
        {WRITES_SCC READS_EXEC WRITES_EXEC}
        .named(OLD, "s_andn1_saveexec_b64");
    SOrNot0SaveexecB32 "s_or_not0_saveexec_b32" Sop1 [X 69 46 46] (U32) (U32) Salu {WRITES_SCC READS_EXEC WRITES_EXEC}
        .named(RDNA2, "s_orn1_saveexec_b32");
    SOrNot0SaveexecB64 "s_or_not0_saveexec_b64" Sop1 [52 56 47 47] (U64) (U64) Salu {WRITES_SCC READS_EXEC WRITES_EXEC}
        .named(OLD, "s_orn1_saveexec_b64");
    SAndNot1SaveexecB32 "s_and_not1_saveexec_b32" Sop1 [X 63 48 48] (U32) (U32) Salu {WRITES_SCC READS_EXEC WRITES_EXEC}
        .named(RDNA2, "s_andn2_saveexec_b32");
    SAndNot1SaveexecB64 "s_and_not1_saveexec_b64" Sop1 [35 39 49 49] (U64) (U64) Salu
        {WRITES_SCC READS_EXEC WRITES_EXEC}
        .named(OLD, "s_andn2_saveexec_b64");
    SOrNot1SaveexecB32 "s_or_not1_saveexec_b32" Sop1 [X 64 50 50] (U32) (U32) Salu {WRITES_SCC READS_EXEC WRITES_EXEC}
        .named(RDNA2, "s_orn2_saveexec_b32");
    SOrNot1SaveexecB64 "s_or_not1_saveexec_b64" Sop1 [36 40 51 51] (U64) (U64) Salu {WRITES_SCC READS_EXEC WRITES_EXEC}
        .named(OLD, "s_orn2_saveexec_b64");
    SAndNot0WrexecB32 "s_and_not0_wrexec_b32" Sop1 [X 70 52 52] (U32) (U32) Salu {WRITES_SCC READS_EXEC WRITES_EXEC}
        .named(RDNA2, "s_andn1_wrexec_b32");
    SAndNot0WrexecB64 "s_and_not0_wrexec_b64" Sop1 [53 57 53 53] (U64) (U64) Salu {WRITES_SCC READS_EXEC WRITES_EXEC}
        .named(OLD, "s_andn1_wrexec_b64");
    SAndNot1WrexecB32 "s_and_not1_wrexec_b32" Sop1 [X 71 54 54] (U32) (U32) Salu {WRITES_SCC READS_EXEC WRITES_EXEC}
        .named(RDNA2, "s_andn2_wrexec_b32");
    SAndNot1WrexecB64 "s_and_not1_wrexec_b64" Sop1 [54 58 55 55] (U64) (U64) Salu {WRITES_SCC READS_EXEC WRITES_EXEC}
        .named(OLD, "s_andn2_wrexec_b64");
    SMovrelsB32 "s_movrels_b32" Sop1 [42 46 64 64] (U32) (U32) Salu {READS_M0 SIDE_EFFECTS};
    SMovrelsB64 "s_movrels_b64" Sop1 [43 47 65 65] (U64) (U64) Salu {READS_M0 SIDE_EFFECTS};
    SMovreldB32 "s_movreld_b32" Sop1 [44 48 66 66] (U32) (U32) Salu {READS_M0 SIDE_EFFECTS};
    SMovreldB64 "s_movreld_b64" Sop1 [45 49 67 67] (U64) (U64) Salu {READS_M0 SIDE_EFFECTS};
    SGetpcB64 "s_getpc_b64" Sop1 [28 31 71 71] (U64) () Salu;
    SSetpcB64 "s_setpc_b64" Sop1 [29 32 72 72] () (S2) Branch {BRANCH};
    SSwappcB64 "s_swappc_b64" Sop1 [30 33 73 73] (U64) (S2) Branch {BRANCH};
    SSendmsgRtnB32 "s_sendmsg_rtn_b32" Sop1 [X X 76 76] (U32) () Salu {SIDE_EFFECTS} .immediate(Unsigned);
    SSendmsgRtnB64 "s_sendmsg_rtn_b64" Sop1 [X X 77 77] (U64) () Salu {SIDE_EFFECTS} .immediate(Unsigned);
    SCeilF32 "s_ceil_f32" Sop1 [X X 96 96] (F32) (F32) Sfpu .not(GFX1100) .mode(D32);
    SFloorF32 "s_floor_f32" Sop1 [X X 97 97] (F32) (F32) Sfpu .not(GFX1100) .mode(D32);
    STruncF32 "s_trunc_f32" Sop1 [X X 98 98] (F32) (F32) Sfpu .not(GFX1100) .mode(D32);
    SRndneF32 "s_rndne_f32" Sop1 [X X 99 99] (F32) (F32) Sfpu .not(GFX1100) .mode(D32);
    SCvtF32I32 "s_cvt_f32_i32" Sop1 [X X 100 100] (F32) (I32) Sfpu .not(GFX1100) .mode(D32 | R32);
    SCvtF32U32 "s_cvt_f32_u32" Sop1 [X X 101 101] (F32) (U32) Sfpu .not(GFX1100) .mode(D32 | R32);
    SCvtI32F32 "s_cvt_i32_f32" Sop1 [X X 102 102] (I32) (F32) Sfpu .not(GFX1100) .mode(D32);
    SCvtU32F32 "s_cvt_u32_f32" Sop1 [X X 103 103] (U32) (F32) Sfpu .not(GFX1100) .mode(D32);
    SCvtF16F32 "s_cvt_f16_f32" Sop1 [X X 104 104] (F16) (F32) Sfpu .not(GFX1100) .mode(D16 | D32 | R16);
    SCvtF32F16 "s_cvt_f32_f16" Sop1 [X X 105 105] (F32) (F16) Sfpu .not(GFX1100) .mode(D16 | D32);
    SCvtHiF32F16 "s_cvt_hi_f32_f16" Sop1 [X X 106 106] (F32) (U32) Sfpu .not(GFX1100) .mode(D16 | D32);
    SCeilF16 "s_ceil_f16" Sop1 [X X 107 107] (F16) (F16) Sfpu .not(GFX1100) .mode(D16);
    SFloorF16 "s_floor_f16" Sop1 [X X 108 108] (F16) (F16) Sfpu .not(GFX1100) .mode(D16);
    STruncF16 "s_trunc_f16" Sop1 [X X 109 109] (F16) (F16) Sfpu .not(GFX1100) .mode(D16);
    SRndneF16 "s_rndne_f16" Sop1 [X X 110 110] (F16) (F16) Sfpu .not(GFX1100) .mode(D16);
    SBarrierSignal "s_barrier_signal" Sop1 [X X X 78] () (U32) Salu {SIDE_EFFECTS};
    SBarrierSignalIsfirst "s_barrier_signal_isfirst" Sop1 [X X X 79] () (U32) Salu {WRITES_SCC SIDE_EFFECTS};
    SSleepVar "s_sleep_var" Sop1 [X X X 88] () (U32) Salu {SIDE_EFFECTS};
    SFf0I32B32 "s_ff0_i32_b32" Sop1 [14 17 X X] (I32) (U32) Salu;
    SFf0I32B64 "s_ff0_i32_b64" Sop1 [15 18 X X] (I32) (U64) Salu;
    SSetGprIdxIdx "s_set_gpr_idx_idx" Sop1 [50 X X X] () (U32) Salu {READS_M0 WRITES_M0 SIDE_EFFECTS};

    SCmpEqI32 "s_cmp_eq_i32" Sopc [0 0 0 0] () (I32 I32) Salu {WRITES_SCC} .compare(Eq);
    SCmpLgI32 "s_cmp_lg_i32" Sopc [1 1 1 1] () (I32 I32) Salu {WRITES_SCC} .compare(Lg);
    SCmpGtI32 "s_cmp_gt_i32" Sopc [2 2 2 2] () (I32 I32) Salu {WRITES_SCC} .compare(Gt);
    SCmpGeI32 "s_cmp_ge_i32" Sopc [3 3 3 3] () (I32 I32) Salu {WRITES_SCC} .compare(Ge);
    SCmpLtI32 "s_cmp_lt_i32" Sopc [4 4 4 4] () (I32 I32) Salu {WRITES_SCC} .compare(Lt);
    SCmpLeI32 "s_cmp_le_i32" Sopc [5 5 5 5] () (I32 I32) Salu {WRITES_SCC} .compare(Le);
    SCmpEqU32 "s_cmp_eq_u32" Sopc [6 6 6 6] () (U32 U32) Salu {WRITES_SCC} .compare(Eq);
    SCmpLgU32 "s_cmp_lg_u32" Sopc [7 7 7 7] () (U32 U32) Salu {WRITES_SCC} .compare(Lg);
    SCmpGtU32 "s_cmp_gt_u32" Sopc [8 8 8 8] () (U32 U32) Salu {WRITES_SCC} .compare(Gt);
    SCmpGeU32 "s_cmp_ge_u32" Sopc [9 9 9 9] () (U32 U32) Salu {WRITES_SCC} .compare(Ge);
    SCmpLtU32 "s_cmp_lt_u32" Sopc [10 10 10 10] () (U32 U32) Salu {WRITES_SCC} .compare(Lt);
    SCmpLeU32 "s_cmp_le_u32" Sopc [11 11 11 11] () (U32 U32) Salu {WRITES_SCC} .compare(Le);
    SBitcmp0B32 "s_bitcmp0_b32" Sopc [12 12 12 12] () (U32 U32) Salu {WRITES_SCC};
    SBitcmp1B32 "s_bitcmp1_b32" Sopc [13 13 13 13] () (U32 U32) Salu {WRITES_SCC};
    SBitcmp0B64 "s_bitcmp0_b64" Sopc [14 14 14 14] () (U64 U32) Salu {WRITES_SCC};
    SBitcmp1B64 "s_bitcmp1_b64" Sopc [15 15 15 15] () (U64 U32) Salu {WRITES_SCC};
    SCmpEqU64 "s_cmp_eq_u64" Sopc [18 18 16 16] () (U64 U64) Salu {WRITES_SCC} .compare(Eq);
    SCmpLgU64 "s_cmp_lg_u64" Sopc [19 19 17 17] () (U64 U64) Salu {WRITES_SCC} .compare(Lg);
    SCmpLtF32 "s_cmp_lt_f32" Sopc [X X 65 65] () (F32 F32) Sfpu {WRITES_SCC} .not(GFX1100) .compare(Lt) .mode(D32);
    SCmpEqF32 "s_cmp_eq_f32" Sopc [X X 66 66] () (F32 F32) Sfpu {WRITES_SCC} .not(GFX1100) .compare(Eq) .mode(D32);
    SCmpLeF32 "s_cmp_le_f32" Sopc [X X 67 67] () (F32 F32) Sfpu {WRITES_SCC} .not(GFX1100) .compare(Le) .mode(D32);
    SCmpGtF32 "s_cmp_gt_f32" Sopc [X X 68 68] () (F32 F32) Sfpu {WRITES_SCC} .not(GFX1100) .compare(Gt) .mode(D32);
    SCmpLgF32 "s_cmp_lg_f32" Sopc [X X 69 69] () (F32 F32) Sfpu {WRITES_SCC} .not(GFX1100) .compare(Lg) .mode(D32);
    SCmpGeF32 "s_cmp_ge_f32" Sopc [X X 70 70] () (F32 F32) Sfpu {WRITES_SCC} .not(GFX1100) .compare(Ge) .mode(D32);
    SCmpOF32 "s_cmp_o_f32" Sopc [X X 71 71] () (F32 F32) Sfpu {WRITES_SCC} .not(GFX1100) .compare(Ordered) .mode(D32);
    SCmpUF32 "s_cmp_u_f32" Sopc [X X 72 72] () (F32 F32) Sfpu {WRITES_SCC} .not(GFX1100) .compare(Unordered) .mode(D32);
    SCmpNgeF32 "s_cmp_nge_f32" Sopc [X X 73 73] () (F32 F32) Sfpu {WRITES_SCC} .not(GFX1100) .compare(Nge) .mode(D32);
    SCmpNlgF32 "s_cmp_nlg_f32" Sopc [X X 74 74] () (F32 F32) Sfpu {WRITES_SCC} .not(GFX1100) .compare(Nlg) .mode(D32);
    SCmpNgtF32 "s_cmp_ngt_f32" Sopc [X X 75 75] () (F32 F32) Sfpu {WRITES_SCC} .not(GFX1100) .compare(Ngt) .mode(D32);
    SCmpNleF32 "s_cmp_nle_f32" Sopc [X X 76 76] () (F32 F32) Sfpu {WRITES_SCC} .not(GFX1100) .compare(Nle) .mode(D32);
    SCmpNeqF32 "s_cmp_neq_f32" Sopc [X X 77 77] () (F32 F32) Sfpu {WRITES_SCC} .not(GFX1100) .compare(Neq) .mode(D32);
    SCmpNltF32 "s_cmp_nlt_f32" Sopc [X X 78 78] () (F32 F32) Sfpu {WRITES_SCC} .not(GFX1100) .compare(Nlt) .mode(D32);
    SCmpLtF16 "s_cmp_lt_f16" Sopc [X X 81 81] () (F16 F16) Sfpu {WRITES_SCC} .not(GFX1100) .compare(Lt) .mode(D16);
    SCmpEqF16 "s_cmp_eq_f16" Sopc [X X 82 82] () (F16 F16) Sfpu {WRITES_SCC} .not(GFX1100) .compare(Eq) .mode(D16);
    SCmpLeF16 "s_cmp_le_f16" Sopc [X X 83 83] () (F16 F16) Sfpu {WRITES_SCC} .not(GFX1100) .compare(Le) .mode(D16);
    SCmpGtF16 "s_cmp_gt_f16" Sopc [X X 84 84] () (F16 F16) Sfpu {WRITES_SCC} .not(GFX1100) .compare(Gt) .mode(D16);
    SCmpLgF16 "s_cmp_lg_f16" Sopc [X X 85 85] () (F16 F16) Sfpu {WRITES_SCC} .not(GFX1100) .compare(Lg) .mode(D16);
    SCmpGeF16 "s_cmp_ge_f16" Sopc [X X 86 86] () (F16 F16) Sfpu {WRITES_SCC} .not(GFX1100) .compare(Ge) .mode(D16);
    SCmpOF16 "s_cmp_o_f16" Sopc [X X 87 87] () (F16 F16) Sfpu {WRITES_SCC} .not(GFX1100) .compare(Ordered) .mode(D16);
    SCmpUF16 "s_cmp_u_f16" Sopc [X X 88 88] () (F16 F16) Sfpu {WRITES_SCC} .not(GFX1100) .compare(Unordered) .mode(D16);
    SCmpNgeF16 "s_cmp_nge_f16" Sopc [X X 89 89] () (F16 F16) Sfpu {WRITES_SCC} .not(GFX1100) .compare(Nge) .mode(D16);
    SCmpNlgF16 "s_cmp_nlg_f16" Sopc [X X 90 90] () (F16 F16) Sfpu {WRITES_SCC} .not(GFX1100) .compare(Nlg) .mode(D16);
    SCmpNgtF16 "s_cmp_ngt_f16" Sopc [X X 91 91] () (F16 F16) Sfpu {WRITES_SCC} .not(GFX1100) .compare(Ngt) .mode(D16);
    SCmpNleF16 "s_cmp_nle_f16" Sopc [X X 92 92] () (F16 F16) Sfpu {WRITES_SCC} .not(GFX1100) .compare(Nle) .mode(D16);
    SCmpNeqF16 "s_cmp_neq_f16" Sopc [X X 93 93] () (F16 F16) Sfpu {WRITES_SCC} .not(GFX1100) .compare(Neq) .mode(D16);
    SCmpNltF16 "s_cmp_nlt_f16" Sopc [X X 94 94] () (F16 F16) Sfpu {WRITES_SCC} .not(GFX1100) .compare(Nlt) .mode(D16);
    SSetGprIdxOn "s_set_gpr_idx_on" Sopc [17 X X X] () (U32) Salu {READS_M0 WRITES_M0 SIDE_EFFECTS}
        .immediate(Unsigned);

    SMovkI32 "s_movk_i32" Sopk [0 0 0 0] (I32) () Salu .immediate(Signed);
    SVersion "s_version" Sopk [X 1 1 1] () () Salu {SIDE_EFFECTS} .immediate(Unsigned);
    SCmovkI32 "s_cmovk_i32" Sopk [1 2 2 2] (I32) () Salu {READS_OLD READS_SCC} .immediate(Signed);
    SCmpkEqI32 "s_cmpk_eq_i32" Sopk [2 3 3 X] () (I32) Salu {WRITES_SCC} .compare(Eq) .immediate(Signed);
    SCmpkLgI32 "s_cmpk_lg_i32" Sopk [3 4 4 X] () (I32) Salu {WRITES_SCC} .compare(Lg) .immediate(Signed);
    SCmpkGtI32 "s_cmpk_gt_i32" Sopk [4 5 5 X] () (I32) Salu {WRITES_SCC} .compare(Gt) .immediate(Signed);
    SCmpkGeI32 "s_cmpk_ge_i32" Sopk [5 6 6 X] () (I32) Salu {WRITES_SCC} .compare(Ge) .immediate(Signed);
    SCmpkLtI32 "s_cmpk_lt_i32" Sopk [6 7 7 X] () (I32) Salu {WRITES_SCC} .compare(Lt) .immediate(Signed);
    SCmpkLeI32 "s_cmpk_le_i32" Sopk [7 8 8 X] () (I32) Salu {WRITES_SCC} .compare(Le) .immediate(Signed);
    SCmpkEqU32 "s_cmpk_eq_u32" Sopk [8 9 9 X] () (U32) Salu {WRITES_SCC} .compare(Eq) .immediate(Unsigned);
    SCmpkLgU32 "s_cmpk_lg_u32" Sopk [9 10 10 X] () (U32) Salu {WRITES_SCC} .compare(Lg) .immediate(Unsigned);
    SCmpkGtU32 "s_cmpk_gt_u32" Sopk [10 11 11 X] () (U32) Salu {WRITES_SCC} .compare(Gt) .immediate(Unsigned);
    SCmpkGeU32 "s_cmpk_ge_u32" Sopk [11 12 12 X] () (U32) Salu {WRITES_SCC} .compare(Ge) .immediate(Unsigned);
    SCmpkLtU32 "s_cmpk_lt_u32" Sopk [12 13 13 X] () (U32) Salu {WRITES_SCC} .compare(Lt) .immediate(Unsigned);
    SCmpkLeU32 "s_cmpk_le_u32" Sopk [13 14 14 X] () (U32) Salu {WRITES_SCC} .compare(Le) .immediate(Unsigned);
    SAddkI32 "s_addk_i32" Sopk [14 15 15 15] (I32) () Salu {READS_OLD WRITES_SCC} .immediate(Signed)
        .named(RDNA4, "s_addk_co_i32");
    SMulkI32 "s_mulk_i32" Sopk [15 16 16 16] (I32) () Salu {READS_OLD} .immediate(Signed);
    SGetregB32 "s_getreg_b32" Sopk [17 18 17 17] (U32) () Salu {SIDE_EFFECTS} .immediate(HardwareRegister);
    SSetregB32 "s_setreg_b32" Sopk [18 19 18 18] () (U32) Salu {SIDE_EFFECTS} .immediate(HardwareRegister);
    SSetregImm32B32 "s_setreg_imm32_b32" Sopk [20 21 19 19] () (K32) Salu {SIDE_EFFECTS} .immediate(HardwareRegister);
    SCallB64 "s_call_b64" Sopk [21 22 20 20] (U64) () Branch {BRANCH} .immediate(Branch);
    SWaitcntVscnt "s_waitcnt_vscnt" Sopk [X 23 24 X] () (U32) Salu {SIDE_EFFECTS} .immediate(Unsigned);
    SWaitcntVmcnt "s_waitcnt_vmcnt" Sopk [X 24 25 X] () (U32) Salu {SIDE_EFFECTS} .immediate(Unsigned);
    SWaitcntExpcnt "s_waitcnt_expcnt" Sopk [X 25 26 X] () (U32) Salu {SIDE_EFFECTS} .immediate(Unsigned);
    SWaitcntLgkmcnt "s_waitcnt_lgkmcnt" Sopk [X 26 27 X] () (U32) Salu {SIDE_EFFECTS} .immediate(Unsigned);

    SNop "s_nop" Sopp [0 0 0 0] () () Salu {SIDE_EFFECTS} .immediate(Unsigned);
    SSethalt "s_sethalt" Sopp [13 13 2 2] () () Salu {SIDE_EFFECTS} .immediate(Unsigned);
    SSleep "s_sleep" Sopp [14 14 3 3] () () Salu {SIDE_EFFECTS} .immediate(Unsigned);
    SSetInstPrefetchDistance "s_set_inst_prefetch_distance" Sopp [X 32 4 X] () () Salu {SIDE_EFFECTS}
        .immediate(Unsigned) .named(RDNA2, "s_inst_prefetch");
    SClause "s_clause" Sopp [X 33 5 5] () () Salu {SIDE_EFFECTS} .immediate(Unsigned);
    SDelayAlu "s_delay_alu" Sopp [X X 7 7] () () Salu {SIDE_EFFECTS} .immediate(Unsigned);
    SWaitcntDepctr "s_waitcnt_depctr" Sopp [X 35 8 8] () () Salu {SIDE_EFFECTS} .immediate(Unsigned)
        .named(RDNA4, "s_wait_alu");
    SWaitcnt "s_waitcnt" Sopp [12 12 9 9] () () Salu {SIDE_EFFECTS} .immediate(Unsigned);
    SWaitIdle "s_wait_idle" Sopp [X 34 10 10] () () Salu {SIDE_EFFECTS};
    STrap "s_trap" Sopp [18 18 16 16] () () Salu {SIDE_EFFECTS} .immediate(Unsigned);
    SRoundMode "s_round_mode" Sopp [X 36 17 17] () () Salu {SIDE_EFFECTS} .immediate(Unsigned);
    SDenormMode "s_denorm_mode" Sopp [X 37 18 18] () () Salu {SIDE_EFFECTS} .immediate(Unsigned);
    SCodeEnd "s_code_end" Sopp [X 31 31 31] () () Salu {SIDE_EFFECTS};
    SBranch "s_branch" Sopp [2 2 32 32] () () Branch {BRANCH} .immediate(Branch);
    SCbranchScc0 "s_cbranch_scc0" Sopp [4 4 33 33] () () Branch {READS_SCC BRANCH} .immediate(Branch);
    SCbranchScc1 "s_cbranch_scc1" Sopp [5 5 34 34] () () Branch {READS_SCC BRANCH} .immediate(Branch);
    SCbranchVccz "s_cbranch_vccz" Sopp [6 6 35 35] () () Branch {READS_VCC BRANCH} .immediate(Branch);
    SCbranchVccnz "s_cbranch_vccnz" Sopp [7 7 36 36] () () Branch {READS_VCC BRANCH} .immediate(Branch);
    SCbranchExecz "s_cbranch_execz" Sopp [8 8 37 37] () () Branch {READS_EXEC BRANCH} .immediate(Branch);
    SCbranchExecnz "s_cbranch_execnz" Sopp [9 9 38 38] () () Branch {READS_EXEC BRANCH} .immediate(Branch);
    SEndpgm "s_endpgm" Sopp [1 1 48 48] () () Branch {BRANCH};
    SWakeup "s_wakeup" Sopp [3 3 52 52] () () Salu {SIDE_EFFECTS};
    SSetprio "s_setprio" Sopp [15 15 53 53] () () Salu {SIDE_EFFECTS} .immediate(Unsigned);
    SSendmsg "s_sendmsg" Sopp [16 16 54 54] () () Salu {READS_M0 SIDE_EFFECTS} .immediate(Unsigned);
    SSendmsghalt "s_sendmsghalt" Sopp [17 17 55 55] () () Salu {READS_M0 SIDE_EFFECTS} .immediate(Unsigned);
    SIncperflevel "s_incperflevel" Sopp [20 20 56 56] () () Salu {SIDE_EFFECTS} .immediate(Unsigned);
    SDecperflevel "s_decperflevel" Sopp [21 21 57 57] () () Salu {SIDE_EFFECTS} .immediate(Unsigned);
    STtracedata "s_ttracedata" Sopp [22 22 58 58] () () Salu {READS_M0 SIDE_EFFECTS};
    STtracedataImm "s_ttracedata_imm" Sopp [X 40 59 59] () () Salu {SIDE_EFFECTS} .immediate(Unsigned);
    SIcacheInv "s_icache_inv" Sopp [19 19 60 60] () () Salu {SIDE_EFFECTS};
    SBarrier "s_barrier" Sopp [10 10 61 X] () () Barrier {SIDE_EFFECTS};
    SBarrierWait "s_barrier_wait" Sopp [X X X 20] () () Salu {SIDE_EFFECTS} .immediate(Signed);
    SWaitLoadcnt "s_wait_loadcnt" Sopp [X X X 64] () () Salu {SIDE_EFFECTS} .immediate(Unsigned);
    SWaitStorecnt "s_wait_storecnt" Sopp [X X X 65] () () Salu {SIDE_EFFECTS} .immediate(Unsigned);
    SWaitSamplecnt "s_wait_samplecnt" Sopp [X X X 66] () () Salu {SIDE_EFFECTS} .immediate(Unsigned);
    SWaitBvhcnt "s_wait_bvhcnt" Sopp [X X X 67] () () Salu {SIDE_EFFECTS} .immediate(Unsigned);
    SWaitExpcnt "s_wait_expcnt" Sopp [X X X 68] () () Salu {SIDE_EFFECTS} .immediate(Unsigned);
    SWaitDscnt "s_wait_dscnt" Sopp [X X X 70] () () Salu {SIDE_EFFECTS} .immediate(Unsigned);
    SWaitKmcnt "s_wait_kmcnt" Sopp [X X X 71] () () Salu {SIDE_EFFECTS} .immediate(Unsigned);
    SWaitLoadcntDscnt "s_wait_loadcnt_dscnt" Sopp [X X X 72] () () Salu {SIDE_EFFECTS} .immediate(Unsigned);
    SWaitStorecntDscnt "s_wait_storecnt_dscnt" Sopp [X X X 73] () () Salu {SIDE_EFFECTS} .immediate(Unsigned);
    SSetGprIdxOff "s_set_gpr_idx_off" Sopp [28 X X X] () () Salu {SIDE_EFFECTS};
    SSetGprIdxMode "s_set_gpr_idx_mode" Sopp [29 X X X] () () Salu {READS_M0 WRITES_M0 SIDE_EFFECTS}
        .immediate(Unsigned);
}
