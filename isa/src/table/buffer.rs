//! Buffer memory.

family! { buffer_rows $
    BufferLoadU8 "buffer_load_u8" Buffer [16 8 16 16] (V1) (V1 NO S4 S1) Vmem .load(1, Part::Whole)
        .named(OLD, "buffer_load_ubyte");
    BufferLoadI8 "buffer_load_i8" Buffer [17 9 17 17] (V1) (V1 NO S4 S1) Vmem .load(1, Part::Signed)
        .named(OLD, "buffer_load_sbyte");
    BufferLoadU16 "buffer_load_u16" Buffer [18 10 18 18] (V1) (V1 NO S4 S1) Vmem .load(2, Part::Whole)
        .named(OLD, "buffer_load_ushort");
    BufferLoadI16 "buffer_load_i16" Buffer [19 11 19 19] (V1) (V1 NO S4 S1) Vmem .load(2, Part::Signed)
        .named(OLD, "buffer_load_sshort");
    BufferLoadB32 "buffer_load_b32" Buffer [20 12 20 20] (V1) (V1 NO S4 S1) Vmem .load(4, Part::Whole)
        .named(OLD, "buffer_load_dword");
    BufferLoadB64 "buffer_load_b64" Buffer [21 13 21 21] (V2) (V1 NO S4 S1) Vmem .load(8, Part::Whole)
        .named(OLD, "buffer_load_dwordx2");
    BufferLoadB96 "buffer_load_b96" Buffer [22 15 22 22] (V3) (V1 NO S4 S1) Vmem .load(12, Part::Whole)
        .named(OLD, "buffer_load_dwordx3");
    BufferLoadB128 "buffer_load_b128" Buffer [23 14 23 23] (V4) (V1 NO S4 S1) Vmem .load(16, Part::Whole)
        .named(OLD, "buffer_load_dwordx4");
    BufferStoreB8 "buffer_store_b8" Buffer [24 24 24 24] () (V1 V1 S4 S1) Vmem .store(1, Part::Whole)
        .named(OLD, "buffer_store_byte");
    BufferStoreB16 "buffer_store_b16" Buffer [26 26 25 25] () (V1 V1 S4 S1) Vmem .store(2, Part::Whole)
        .named(OLD, "buffer_store_short");
    BufferStoreB32 "buffer_store_b32" Buffer [28 28 26 26] () (V1 V1 S4 S1) Vmem .store(4, Part::Whole)
        .named(OLD, "buffer_store_dword");
    BufferStoreB64 "buffer_store_b64" Buffer [29 29 27 27] () (V1 V2 S4 S1) Vmem .store(8, Part::Whole)
        .named(OLD, "buffer_store_dwordx2");
    BufferStoreB96 "buffer_store_b96" Buffer [30 31 28 28] () (V1 V3 S4 S1) Vmem .store(12, Part::Whole)
        .named(OLD, "buffer_store_dwordx3");
    BufferStoreB128 "buffer_store_b128" Buffer [31 30 29 29] () (V1 V4 S4 S1) Vmem .store(16, Part::Whole)
        .named(OLD, "buffer_store_dwordx4");
    BufferLoadD16U8 "buffer_load_d16_u8" Buffer [32 32 30 30] (V1) (V1 NO S4 S1) Vmem {READS_OLD} .load(1, Part::Low)
        .named(OLD, "buffer_load_ubyte_d16");
    BufferLoadD16I8 "buffer_load_d16_i8" Buffer [34 34 31 31] (V1) (V1 NO S4 S1) Vmem {READS_OLD}
        .load(1, Part::LowSigned) .named(OLD, "buffer_load_sbyte_d16");
    BufferLoadD16B16 "buffer_load_d16_b16" Buffer [36 36 32 32] (V1) (V1 NO S4 S1) Vmem {READS_OLD} .load(2, Part::Low)
        .named(OLD, "buffer_load_short_d16");
    BufferLoadD16HiU8 "buffer_load_d16_hi_u8" Buffer [33 33 33 33] (V1) (V1 NO S4 S1) Vmem {READS_OLD}
        .load(1, Part::High) .named(OLD, "buffer_load_ubyte_d16_hi");
    BufferLoadD16HiI8 "buffer_load_d16_hi_i8" Buffer [35 35 34 34] (V1) (V1 NO S4 S1) Vmem {READS_OLD}
        .load(1, Part::HighSigned) .named(OLD, "buffer_load_sbyte_d16_hi");
    BufferLoadD16HiB16 "buffer_load_d16_hi_b16" Buffer [37 37 35 35] (V1) (V1 NO S4 S1) Vmem {READS_OLD}
        .load(2, Part::High) .named(OLD, "buffer_load_short_d16_hi");
    BufferStoreD16HiB8 "buffer_store_d16_hi_b8" Buffer [25 25 36 36] () (V1 V1 S4 S1) Vmem .store(1, Part::High)
        .named(OLD, "buffer_store_byte_d16_hi");
    BufferStoreD16HiB16 "buffer_store_d16_hi_b16" Buffer [27 27 37 37] () (V1 V1 S4 S1) Vmem .store(2, Part::High)
        .named(OLD, "buffer_store_short_d16_hi");
    BufferGl0Inv "buffer_gl0_inv" Buffer [X 113 43 X] () () Vmem {SIDE_EFFECTS};
    BufferGl1Inv "buffer_gl1_inv" Buffer [X 114 44 X] () () Vmem {SIDE_EFFECTS};
    BufferAtomicSwapB32 "buffer_atomic_swap_b32" Buffer [64 48 51 51] (V1) (V1 V1 S4 S1) Vmem .atomic(Swap, Data::U32)
        .named(OLD, "buffer_atomic_swap");
    BufferAtomicCmpswapB32 "buffer_atomic_cmpswap_b32" Buffer [65 49 52 52] (V1) (V1 V2 S4 S1) Vmem
        .atomic(CompareSwap, Data::U32) .named(OLD, "buffer_atomic_cmpswap");
    BufferAtomicAddU32 "buffer_atomic_add_u32" Buffer [66 50 53 53] (V1) (V1 V1 S4 S1) Vmem .atomic(Add, Data::U32)
        .named(OLD, "buffer_atomic_add");
    BufferAtomicSubU32 "buffer_atomic_sub_u32" Buffer [67 51 54 54] (V1) (V1 V1 S4 S1) Vmem .atomic(Sub, Data::U32)
        .named(OLD, "buffer_atomic_sub");
    BufferAtomicCsubU32 "buffer_atomic_csub_u32" Buffer [X 52 55 55] (V1) (V1 V1 S4 S1) Vmem
        .atomic(SubClamp, Data::U32) .named(RDNA4, "buffer_atomic_sub_clamp_u32") .named(RDNA2, "buffer_atomic_csub");
    BufferAtomicMinI32 "buffer_atomic_min_i32" Buffer [68 53 56 56] (V1) (V1 V1 S4 S1) Vmem .atomic(Min, Data::I32)
        .named(OLD, "buffer_atomic_smin");
    BufferAtomicMinU32 "buffer_atomic_min_u32" Buffer [69 54 57 57] (V1) (V1 V1 S4 S1) Vmem .atomic(Min, Data::U32)
        .named(OLD, "buffer_atomic_umin");
    BufferAtomicMaxI32 "buffer_atomic_max_i32" Buffer [70 55 58 58] (V1) (V1 V1 S4 S1) Vmem .atomic(Max, Data::I32)
        .named(OLD, "buffer_atomic_smax");
    BufferAtomicMaxU32 "buffer_atomic_max_u32" Buffer [71 56 59 59] (V1) (V1 V1 S4 S1) Vmem .atomic(Max, Data::U32)
        .named(OLD, "buffer_atomic_umax");
    BufferAtomicAndB32 "buffer_atomic_and_b32" Buffer [72 57 60 60] (V1) (V1 V1 S4 S1) Vmem .atomic(And, Data::U32)
        .named(OLD, "buffer_atomic_and");
    BufferAtomicOrB32 "buffer_atomic_or_b32" Buffer [73 58 61 61] (V1) (V1 V1 S4 S1) Vmem .atomic(Or, Data::U32)
        .named(OLD, "buffer_atomic_or");
    BufferAtomicXorB32 "buffer_atomic_xor_b32" Buffer [74 59 62 62] (V1) (V1 V1 S4 S1) Vmem .atomic(Xor, Data::U32)
        .named(OLD, "buffer_atomic_xor");
    BufferAtomicIncU32 "buffer_atomic_inc_u32" Buffer [75 60 63 63] (V1) (V1 V1 S4 S1) Vmem .atomic(Inc, Data::U32)
        .named(OLD, "buffer_atomic_inc");
    BufferAtomicDecU32 "buffer_atomic_dec_u32" Buffer [76 61 64 64] (V1) (V1 V1 S4 S1) Vmem .atomic(Dec, Data::U32)
        .named(OLD, "buffer_atomic_dec");
    BufferAtomicSwapB64 "buffer_atomic_swap_b64" Buffer [96 80 65 65] (V2) (V1 V2 S4 S1) Vmem .atomic(Swap, Data::U64)
        .named(OLD, "buffer_atomic_swap_x2");
    BufferAtomicCmpswapB64 "buffer_atomic_cmpswap_b64" Buffer [97 81 66 66] (V2) (V1 V4 S4 S1) Vmem
        .atomic(CompareSwap, Data::U64) .named(OLD, "buffer_atomic_cmpswap_x2");
    BufferAtomicAddU64 "buffer_atomic_add_u64" Buffer [98 82 67 67] (V2) (V1 V2 S4 S1) Vmem .atomic(Add, Data::U64)
        .named(OLD, "buffer_atomic_add_x2");
    BufferAtomicSubU64 "buffer_atomic_sub_u64" Buffer [99 83 68 68] (V2) (V1 V2 S4 S1) Vmem .atomic(Sub, Data::U64)
        .named(OLD, "buffer_atomic_sub_x2");
    BufferAtomicMinI64 "buffer_atomic_min_i64" Buffer [100 85 69 69] (V2) (V1 V2 S4 S1) Vmem .atomic(Min, Data::I64)
        .named(OLD, "buffer_atomic_smin_x2");
    BufferAtomicMinU64 "buffer_atomic_min_u64" Buffer [101 86 70 70] (V2) (V1 V2 S4 S1) Vmem .atomic(Min, Data::U64)
        .named(OLD, "buffer_atomic_umin_x2");
    BufferAtomicMaxI64 "buffer_atomic_max_i64" Buffer [102 87 71 71] (V2) (V1 V2 S4 S1) Vmem .atomic(Max, Data::I64)
        .named(OLD, "buffer_atomic_smax_x2");
    BufferAtomicMaxU64 "buffer_atomic_max_u64" Buffer [103 88 72 72] (V2) (V1 V2 S4 S1) Vmem .atomic(Max, Data::U64)
        .named(OLD, "buffer_atomic_umax_x2");
    BufferAtomicAndB64 "buffer_atomic_and_b64" Buffer [104 89 73 73] (V2) (V1 V2 S4 S1) Vmem .atomic(And, Data::U64)
        .named(OLD, "buffer_atomic_and_x2");
    BufferAtomicOrB64 "buffer_atomic_or_b64" Buffer [105 90 74 74] (V2) (V1 V2 S4 S1) Vmem .atomic(Or, Data::U64)
        .named(OLD, "buffer_atomic_or_x2");
    BufferAtomicXorB64 "buffer_atomic_xor_b64" Buffer [106 91 75 75] (V2) (V1 V2 S4 S1) Vmem .atomic(Xor, Data::U64)
        .named(OLD, "buffer_atomic_xor_x2");
    BufferAtomicIncU64 "buffer_atomic_inc_u64" Buffer [107 92 76 76] (V2) (V1 V2 S4 S1) Vmem .atomic(Inc, Data::U64)
        .named(OLD, "buffer_atomic_inc_x2");
    BufferAtomicDecU64 "buffer_atomic_dec_u64" Buffer [108 93 77 77] (V2) (V1 V2 S4 S1) Vmem .atomic(Dec, Data::U64)
        .named(OLD, "buffer_atomic_dec_x2");
    BufferAtomicCmpswapF32 "buffer_atomic_cmpswap_f32" Buffer [X 62 80 X] (V1) (V1 V2 S4 S1) Vmem
        .atomic(CompareSwap, Data::F32) .mode(D32) .named(RDNA2, "buffer_atomic_fcmpswap");
    BufferAtomicMinF32 "buffer_atomic_min_f32" Buffer [X 63 81 81] (V1) (V1 V1 S4 S1) Vmem .atomic(Min, Data::F32)
        .mode(D32) .named(RDNA4, "buffer_atomic_min_num_f32") .named(RDNA2, "buffer_atomic_fmin");
    BufferAtomicMaxF32 "buffer_atomic_max_f32" Buffer [X 64 82 82] (V1) (V1 V1 S4 S1) Vmem .atomic(Max, Data::F32)
        .mode(D32) .named(RDNA4, "buffer_atomic_max_num_f32") .named(RDNA2, "buffer_atomic_fmax");
    BufferAtomicAddF32 "buffer_atomic_add_f32" Buffer [77 X 86 86] (V1) (V1 V1 S4 S1) Vmem .atomic(Add, Data::F32)
        .mode(D32);
    BufferAtomicCondSubU32 "buffer_atomic_cond_sub_u32" Buffer [X X X 80] (V1) (V1 V1 S4 S1) Vmem
        .atomic(CondSub, Data::U32);
    BufferAtomicPkAddF16 "buffer_atomic_pk_add_f16" Buffer [78 X X 89] (V1) (V1 V1 S4 S1) Vmem
        .atomic(Add, Data::PkF16) .mode(D16);
    BufferAtomicPkAddBf16 "buffer_atomic_pk_add_bf16" Buffer [82 X X 90] (V1) (V1 V1 S4 S1) Vmem .not(GFX90A | GFX942)
        .atomic(Add, Data::PkBf16);
    BufferAtomicCmpswapF64 "buffer_atomic_fcmpswap_x2" Buffer [X 94 X X] (V2) (V1 V4 S4 S1) Vmem
        .atomic(CompareSwap, Data::F64) .mode(D16);
    BufferAtomicMinF64 "buffer_atomic_fmin_x2" Buffer [80 95 X X] (V2) (V1 V2 S4 S1) Vmem .atomic(Min, Data::F64)
        .mode(D16) .named(CDNA, "buffer_atomic_min_f64");
    BufferAtomicMaxF64 "buffer_atomic_fmax_x2" Buffer [81 96 X X] (V2) (V1 V2 S4 S1) Vmem .atomic(Max, Data::F64)
        .mode(D16) .named(CDNA, "buffer_atomic_max_f64");
    BufferWbl2 "buffer_wbl2" Buffer [40 X X X] () () Vmem {SIDE_EFFECTS};
    BufferInv "buffer_inv" Buffer [41 X X X] () () Vmem {SIDE_EFFECTS} .not(GFX90A);
    BufferAtomicAddF64 "buffer_atomic_add_f64" Buffer [79 X X X] (V2) (V1 V2 S4 S1) Vmem .atomic(Add, Data::F64)
        .mode(D16);
    BufferInvl2 "buffer_invl2" Buffer [41 X X X] () () Vmem {SIDE_EFFECTS} .not(CDNA3);
    BufferWbinvl1 "buffer_wbinvl1" Buffer [62 X X X] () () Vmem {SIDE_EFFECTS} .not(CDNA3);
    BufferWbinvl1Vol "buffer_wbinvl1_vol" Buffer [63 X X X] () () Vmem {SIDE_EFFECTS} .not(CDNA3);
    BufferLoadLdsUbyte "buffer_load_ubyte" Buffer [272 264 X X] () (V1 NO S4 S1) Vmem .load_to_lds(1, Part::Whole);
    BufferLoadLdsSbyte "buffer_load_sbyte" Buffer [273 265 X X] () (V1 NO S4 S1) Vmem .load_to_lds(1, Part::Signed);
    BufferLoadLdsUshort "buffer_load_ushort" Buffer [274 266 X X] () (V1 NO S4 S1) Vmem .load_to_lds(2, Part::Whole);
    BufferLoadLdsSshort "buffer_load_sshort" Buffer [275 267 X X] () (V1 NO S4 S1) Vmem .load_to_lds(2, Part::Signed);
    BufferLoadLdsDword "buffer_load_dword" Buffer [276 268 X X] () (V1 NO S4 S1) Vmem .load_to_lds(4, Part::Whole);
    BufferLoadLdsDwordx3 "buffer_load_dwordx3" Buffer [278 X X X] () (V1 NO S4 S1) Vmem .not(GFX90A | GFX942)
        .load_to_lds(12, Part::Whole);
    BufferLoadLdsDwordx4 "buffer_load_dwordx4" Buffer [279 X X X] () (V1 NO S4 S1) Vmem .not(GFX90A | GFX942)
        .load_to_lds(16, Part::Whole);
}
