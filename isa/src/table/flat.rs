//! Global, flat and scratch memory.

family! { flat_rows $
    GlobalLoadU8 "global_load_u8" Global [16 8 16 16] (V1) (V2 NO S2) Vmem .load(1, Part::Whole)
        .named(OLD, "global_load_ubyte");
    GlobalLoadI8 "global_load_i8" Global [17 9 17 17] (V1) (V2 NO S2) Vmem .load(1, Part::Signed)
        .named(OLD, "global_load_sbyte");
    GlobalLoadU16 "global_load_u16" Global [18 10 18 18] (V1) (V2 NO S2) Vmem .load(2, Part::Whole)
        .named(OLD, "global_load_ushort");
    GlobalLoadI16 "global_load_i16" Global [19 11 19 19] (V1) (V2 NO S2) Vmem .load(2, Part::Signed)
        .named(OLD, "global_load_sshort");
    GlobalLoadB32 "global_load_b32" Global [20 12 20 20] (V1) (V2 NO S2) Vmem .load(4, Part::Whole)
        .named(OLD, "global_load_dword");
    GlobalLoadB64 "global_load_b64" Global [21 13 21 21] (V2) (V2 NO S2) Vmem .load(8, Part::Whole)
        .named(OLD, "global_load_dwordx2");
    GlobalLoadB96 "global_load_b96" Global [22 15 22 22] (V3) (V2 NO S2) Vmem .load(12, Part::Whole)
        .named(OLD, "global_load_dwordx3");
    GlobalLoadB128 "global_load_b128" Global [23 14 23 23] (V4) (V2 NO S2) Vmem .load(16, Part::Whole)
        .named(OLD, "global_load_dwordx4");
    GlobalStoreB8 "global_store_b8" Global [24 24 24 24] () (V2 V1 S2) Vmem .store(1, Part::Whole)
        .named(OLD, "global_store_byte");
    GlobalStoreB16 "global_store_b16" Global [26 26 25 25] () (V2 V1 S2) Vmem .store(2, Part::Whole)
        .named(OLD, "global_store_short");
    GlobalStoreB32 "global_store_b32" Global [28 28 26 26] () (V2 V1 S2) Vmem .store(4, Part::Whole)
        .named(OLD, "global_store_dword");
    GlobalStoreB64 "global_store_b64" Global [29 29 27 27] () (V2 V2 S2) Vmem .store(8, Part::Whole)
        .named(OLD, "global_store_dwordx2");
    GlobalStoreB96 "global_store_b96" Global [30 31 28 28] () (V2 V3 S2) Vmem .store(12, Part::Whole)
        .named(OLD, "global_store_dwordx3");
    GlobalStoreB128 "global_store_b128" Global [31 30 29 29] () (V2 V4 S2) Vmem .store(16, Part::Whole)
        .named(OLD, "global_store_dwordx4");
    GlobalLoadD16U8 "global_load_d16_u8" Global [32 32 30 30] (V1) (V2 NO S2) Vmem {READS_OLD} .load(1, Part::Low)
        .named(OLD, "global_load_ubyte_d16");
    GlobalLoadD16I8 "global_load_d16_i8" Global [34 34 31 31] (V1) (V2 NO S2) Vmem {READS_OLD}
        .load(1, Part::LowSigned) .named(OLD, "global_load_sbyte_d16");
    GlobalLoadD16B16 "global_load_d16_b16" Global [36 36 32 32] (V1) (V2 NO S2) Vmem {READS_OLD} .load(2, Part::Low)
        .named(OLD, "global_load_short_d16");
    GlobalLoadD16HiU8 "global_load_d16_hi_u8" Global [33 33 33 33] (V1) (V2 NO S2) Vmem {READS_OLD}
        .load(1, Part::High) .named(OLD, "global_load_ubyte_d16_hi");
    GlobalLoadD16HiI8 "global_load_d16_hi_i8" Global [35 35 34 34] (V1) (V2 NO S2) Vmem {READS_OLD}
        .load(1, Part::HighSigned) .named(OLD, "global_load_sbyte_d16_hi");
    GlobalLoadD16HiB16 "global_load_d16_hi_b16" Global [37 37 35 35] (V1) (V2 NO S2) Vmem {READS_OLD}
        .load(2, Part::High) .named(OLD, "global_load_short_d16_hi");
    GlobalStoreD16HiB8 "global_store_d16_hi_b8" Global [25 25 36 36] () (V2 V1 S2) Vmem .store(1, Part::High)
        .named(OLD, "global_store_byte_d16_hi");
    GlobalStoreD16HiB16 "global_store_d16_hi_b16" Global [27 27 37 37] () (V2 V1 S2) Vmem .store(2, Part::High)
        .named(OLD, "global_store_short_d16_hi");
    GlobalLoadAddtidB32 "global_load_addtid_b32" Global [X 22 40 40] (V1) (NO NO S2) Vmem {LOAD}
        .named(RDNA2, "global_load_dword_addtid");
    GlobalStoreAddtidB32 "global_store_addtid_b32" Global [X 23 41 41] () (NO V1 S2) Vmem {STORE}
        .named(RDNA2, "global_store_dword_addtid");
    GlobalAtomicSwapB32 "global_atomic_swap_b32" Global [64 48 51 51] (V1) (V2 V1 S2) Vmem .atomic(Swap, Data::U32)
        .named(OLD, "global_atomic_swap");
    GlobalAtomicCmpswapB32 "global_atomic_cmpswap_b32" Global [65 49 52 52] (V1) (V2 V2 S2) Vmem
        .atomic(CompareSwap, Data::U32) .named(OLD, "global_atomic_cmpswap");
    GlobalAtomicAddU32 "global_atomic_add_u32" Global [66 50 53 53] (V1) (V2 V1 S2) Vmem .atomic(Add, Data::U32)
        .named(OLD, "global_atomic_add");
    GlobalAtomicSubU32 "global_atomic_sub_u32" Global [67 51 54 54] (V1) (V2 V1 S2) Vmem .atomic(Sub, Data::U32)
        .named(OLD, "global_atomic_sub");
    GlobalAtomicCsubU32 "global_atomic_csub_u32" Global [X 52 55 55] (V1) (V2 V1 S2) Vmem .atomic(SubClamp, Data::U32)
        .named(RDNA4, "global_atomic_sub_clamp_u32") .named(RDNA2, "global_atomic_csub");
    GlobalAtomicMinI32 "global_atomic_min_i32" Global [68 53 56 56] (V1) (V2 V1 S2) Vmem .atomic(Min, Data::I32)
        .named(OLD, "global_atomic_smin");
    GlobalAtomicMinU32 "global_atomic_min_u32" Global [69 54 57 57] (V1) (V2 V1 S2) Vmem .atomic(Min, Data::U32)
        .named(OLD, "global_atomic_umin");
    GlobalAtomicMaxI32 "global_atomic_max_i32" Global [70 55 58 58] (V1) (V2 V1 S2) Vmem .atomic(Max, Data::I32)
        .named(OLD, "global_atomic_smax");
    GlobalAtomicMaxU32 "global_atomic_max_u32" Global [71 56 59 59] (V1) (V2 V1 S2) Vmem .atomic(Max, Data::U32)
        .named(OLD, "global_atomic_umax");
    GlobalAtomicAndB32 "global_atomic_and_b32" Global [72 57 60 60] (V1) (V2 V1 S2) Vmem .atomic(And, Data::U32)
        .named(OLD, "global_atomic_and");
    GlobalAtomicOrB32 "global_atomic_or_b32" Global [73 58 61 61] (V1) (V2 V1 S2) Vmem .atomic(Or, Data::U32)
        .named(OLD, "global_atomic_or");
    GlobalAtomicXorB32 "global_atomic_xor_b32" Global [74 59 62 62] (V1) (V2 V1 S2) Vmem .atomic(Xor, Data::U32)
        .named(OLD, "global_atomic_xor");
    GlobalAtomicIncU32 "global_atomic_inc_u32" Global [75 60 63 63] (V1) (V2 V1 S2) Vmem .atomic(Inc, Data::U32)
        .named(OLD, "global_atomic_inc");
    GlobalAtomicDecU32 "global_atomic_dec_u32" Global [76 61 64 64] (V1) (V2 V1 S2) Vmem .atomic(Dec, Data::U32)
        .named(OLD, "global_atomic_dec");
    GlobalAtomicSwapB64 "global_atomic_swap_b64" Global [96 80 65 65] (V2) (V2 V2 S2) Vmem .atomic(Swap, Data::U64)
        .named(OLD, "global_atomic_swap_x2");
    GlobalAtomicCmpswapB64 "global_atomic_cmpswap_b64" Global [97 81 66 66] (V2) (V2 V4 S2) Vmem
        .atomic(CompareSwap, Data::U64) .named(OLD, "global_atomic_cmpswap_x2");
    GlobalAtomicAddU64 "global_atomic_add_u64" Global [98 82 67 67] (V2) (V2 V2 S2) Vmem .atomic(Add, Data::U64)
        .named(OLD, "global_atomic_add_x2");
    GlobalAtomicSubU64 "global_atomic_sub_u64" Global [99 83 68 68] (V2) (V2 V2 S2) Vmem .atomic(Sub, Data::U64)
        .named(OLD, "global_atomic_sub_x2");
    GlobalAtomicMinI64 "global_atomic_min_i64" Global [100 85 69 69] (V2) (V2 V2 S2) Vmem .atomic(Min, Data::I64)
        .named(OLD, "global_atomic_smin_x2");
    GlobalAtomicMinU64 "global_atomic_min_u64" Global [101 86 70 70] (V2) (V2 V2 S2) Vmem .atomic(Min, Data::U64)
        .named(OLD, "global_atomic_umin_x2");
    GlobalAtomicMaxI64 "global_atomic_max_i64" Global [102 87 71 71] (V2) (V2 V2 S2) Vmem .atomic(Max, Data::I64)
        .named(OLD, "global_atomic_smax_x2");
    GlobalAtomicMaxU64 "global_atomic_max_u64" Global [103 88 72 72] (V2) (V2 V2 S2) Vmem .atomic(Max, Data::U64)
        .named(OLD, "global_atomic_umax_x2");
    GlobalAtomicAndB64 "global_atomic_and_b64" Global [104 89 73 73] (V2) (V2 V2 S2) Vmem .atomic(And, Data::U64)
        .named(OLD, "global_atomic_and_x2");
    GlobalAtomicOrB64 "global_atomic_or_b64" Global [105 90 74 74] (V2) (V2 V2 S2) Vmem .atomic(Or, Data::U64)
        .named(OLD, "global_atomic_or_x2");
    GlobalAtomicXorB64 "global_atomic_xor_b64" Global [106 91 75 75] (V2) (V2 V2 S2) Vmem .atomic(Xor, Data::U64)
        .named(OLD, "global_atomic_xor_x2");
    GlobalAtomicIncU64 "global_atomic_inc_u64" Global [107 92 76 76] (V2) (V2 V2 S2) Vmem .atomic(Inc, Data::U64)
        .named(OLD, "global_atomic_inc_x2");
    GlobalAtomicDecU64 "global_atomic_dec_u64" Global [108 93 77 77] (V2) (V2 V2 S2) Vmem .atomic(Dec, Data::U64)
        .named(OLD, "global_atomic_dec_x2");
    GlobalAtomicCmpswapF32 "global_atomic_cmpswap_f32" Global [X 62 80 X] (V1) (V2 V2 S2) Vmem
        .atomic(CompareSwap, Data::F32) .mode(D32) .named(RDNA2, "global_atomic_fcmpswap");
    GlobalAtomicMinF32 "global_atomic_min_f32" Global [X 63 81 81] (V1) (V2 V1 S2) Vmem .atomic(Min, Data::F32)
        .mode(D32) .named(RDNA4, "global_atomic_min_num_f32") .named(RDNA2, "global_atomic_fmin");
    GlobalAtomicMaxF32 "global_atomic_max_f32" Global [X 64 82 82] (V1) (V2 V1 S2) Vmem .atomic(Max, Data::F32)
        .mode(D32) .named(RDNA4, "global_atomic_max_num_f32") .named(RDNA2, "global_atomic_fmax");
    GlobalAtomicAddF32 "global_atomic_add_f32" Global [77 X 86 86] (V1) (V2 V1 S2) Vmem .atomic(Add, Data::F32)
        .mode(D32);
    GlobalInv "global_inv" Global [X X X 43] () () Vmem {SIDE_EFFECTS};
    GlobalWb "global_wb" Global [X X X 44] () () Vmem {SIDE_EFFECTS};
    GlobalWbinv "global_wbinv" Global [X X X 79] () () Vmem {SIDE_EFFECTS};
    GlobalAtomicCondSubU32 "global_atomic_cond_sub_u32" Global [X X X 80] (V1) (V2 V1 S2) Vmem
        .atomic(CondSub, Data::U32);
    GlobalLoadTrB128 "global_load_tr_b128" Global [X X X 87] (V4) (V2 NO S2) Vmem {LOAD CROSS_LANE};
    GlobalLoadTrB64 "global_load_tr_b64" Global [X X X 88] (V2) (V2 NO S2) Vmem {LOAD CROSS_LANE};
    GlobalAtomicPkAddF16 "global_atomic_pk_add_f16" Global [78 X X 89] (V1) (V2 V1 S2) Vmem .atomic(Add, Data::PkF16)
        .mode(D16);
    GlobalAtomicPkAddBf16 "global_atomic_pk_add_bf16" Global [82 X X 90] (V1) (V2 V1 S2) Vmem .not(GFX90A)
        .atomic(Add, Data::PkBf16);
    GlobalAtomicCmpswapF64 "global_atomic_fcmpswap_x2" Global [X 94 X X] (V2) (V2 V4 S2) Vmem
        .atomic(CompareSwap, Data::F64) .mode(D16);
    GlobalAtomicMinF64 "global_atomic_fmin_x2" Global [80 95 X X] (V2) (V2 V2 S2) Vmem .atomic(Min, Data::F64)
        .mode(D16) .named(CDNA, "global_atomic_min_f64");
    GlobalAtomicMaxF64 "global_atomic_fmax_x2" Global [81 96 X X] (V2) (V2 V2 S2) Vmem .atomic(Max, Data::F64)
        .mode(D16) .named(CDNA, "global_atomic_max_f64");
    GlobalLoadLdsUbyte "global_load_lds_ubyte" Global [38 264 X X] () (V2 NO S2) Vmem .at(GFX90A, Global, 272)
        .load_to_lds(1, Part::Whole) .named(GFX90A | RDNA2, "global_load_ubyte");
    GlobalLoadLdsSbyte "global_load_lds_sbyte" Global [39 265 X X] () (V2 NO S2) Vmem .at(GFX90A, Global, 273)
        .load_to_lds(1, Part::Signed) .named(GFX90A | RDNA2, "global_load_sbyte");
    GlobalLoadLdsUshort "global_load_lds_ushort" Global [40 266 X X] () (V2 NO S2) Vmem .at(GFX90A, Global, 274)
        .load_to_lds(2, Part::Whole) .named(GFX90A | RDNA2, "global_load_ushort");
    GlobalLoadLdsSshort "global_load_lds_sshort" Global [41 267 X X] () (V2 NO S2) Vmem .at(GFX90A, Global, 275)
        .load_to_lds(2, Part::Signed) .named(GFX90A | RDNA2, "global_load_sshort");
    GlobalLoadLdsDword "global_load_lds_dword" Global [42 268 X X] () (V2 NO S2) Vmem .at(GFX90A, Global, 276)
        .load_to_lds(4, Part::Whole) .named(GFX90A | RDNA2, "global_load_dword");
    GlobalAtomicAddF64 "global_atomic_add_f64" Global [79 X X X] (V2) (V2 V2 S2) Vmem .atomic(Add, Data::F64)
        .mode(D16);
    GlobalLoadLdsDwordx4 "global_load_lds_dwordx4" Global [125 X X X] () (V2 NO S2) Vmem .not(GFX90A | GFX942)
        .load_to_lds(16, Part::Whole);
    GlobalLoadLdsDwordx3 "global_load_lds_dwordx3" Global [126 X X X] () (V2 NO S2) Vmem .not(GFX90A | GFX942)
        .load_to_lds(12, Part::Whole);

    FlatLoadU8 "flat_load_u8" Flat [16 8 16 16] (V1) (V2) Vmem .load(1, Part::Whole) .named(OLD, "flat_load_ubyte");
    FlatLoadI8 "flat_load_i8" Flat [17 9 17 17] (V1) (V2) Vmem .load(1, Part::Signed) .named(OLD, "flat_load_sbyte");
    FlatLoadU16 "flat_load_u16" Flat [18 10 18 18] (V1) (V2) Vmem .load(2, Part::Whole) .named(OLD, "flat_load_ushort");
    FlatLoadI16 "flat_load_i16" Flat [19 11 19 19] (V1) (V2) Vmem .load(2, Part::Signed)
        .named(OLD, "flat_load_sshort");
    FlatLoadB32 "flat_load_b32" Flat [20 12 20 20] (V1) (V2) Vmem .load(4, Part::Whole) .named(OLD, "flat_load_dword");
    FlatLoadB64 "flat_load_b64" Flat [21 13 21 21] (V2) (V2) Vmem .load(8, Part::Whole)
        .named(OLD, "flat_load_dwordx2");
    FlatLoadB96 "flat_load_b96" Flat [22 15 22 22] (V3) (V2) Vmem .load(12, Part::Whole)
        .named(OLD, "flat_load_dwordx3");
    FlatLoadB128 "flat_load_b128" Flat [23 14 23 23] (V4) (V2) Vmem .load(16, Part::Whole)
        .named(OLD, "flat_load_dwordx4");
    FlatStoreB8 "flat_store_b8" Flat [24 24 24 24] () (V2 V1) Vmem .store(1, Part::Whole)
        .named(OLD, "flat_store_byte");
    FlatStoreB16 "flat_store_b16" Flat [26 26 25 25] () (V2 V1) Vmem .store(2, Part::Whole)
        .named(OLD, "flat_store_short");
    FlatStoreB32 "flat_store_b32" Flat [28 28 26 26] () (V2 V1) Vmem .store(4, Part::Whole)
        .named(OLD, "flat_store_dword");
    FlatStoreB64 "flat_store_b64" Flat [29 29 27 27] () (V2 V2) Vmem .store(8, Part::Whole)
        .named(OLD, "flat_store_dwordx2");
    FlatStoreB96 "flat_store_b96" Flat [30 31 28 28] () (V2 V3) Vmem .store(12, Part::Whole)
        .named(OLD, "flat_store_dwordx3");
    FlatStoreB128 "flat_store_b128" Flat [31 30 29 29] () (V2 V4) Vmem .store(16, Part::Whole)
        .named(OLD, "flat_store_dwordx4");
    FlatLoadD16U8 "flat_load_d16_u8" Flat [32 32 30 30] (V1) (V2) Vmem {READS_OLD} .load(1, Part::Low)
        .named(OLD, "flat_load_ubyte_d16");
    FlatLoadD16I8 "flat_load_d16_i8" Flat [34 34 31 31] (V1) (V2) Vmem {READS_OLD} .load(1, Part::LowSigned)
        .named(OLD, "flat_load_sbyte_d16");
    FlatLoadD16B16 "flat_load_d16_b16" Flat [36 36 32 32] (V1) (V2) Vmem {READS_OLD} .load(2, Part::Low)
        .named(OLD, "flat_load_short_d16");
    FlatLoadD16HiU8 "flat_load_d16_hi_u8" Flat [33 33 33 33] (V1) (V2) Vmem {READS_OLD} .load(1, Part::High)
        .named(OLD, "flat_load_ubyte_d16_hi");
    FlatLoadD16HiI8 "flat_load_d16_hi_i8" Flat [35 35 34 34] (V1) (V2) Vmem {READS_OLD} .load(1, Part::HighSigned)
        .named(OLD, "flat_load_sbyte_d16_hi");
    FlatLoadD16HiB16 "flat_load_d16_hi_b16" Flat [37 37 35 35] (V1) (V2) Vmem {READS_OLD} .load(2, Part::High)
        .named(OLD, "flat_load_short_d16_hi");
    FlatStoreD16HiB8 "flat_store_d16_hi_b8" Flat [25 25 36 36] () (V2 V1) Vmem .store(1, Part::High)
        .named(OLD, "flat_store_byte_d16_hi");
    FlatStoreD16HiB16 "flat_store_d16_hi_b16" Flat [27 27 37 37] () (V2 V1) Vmem .store(2, Part::High)
        .named(OLD, "flat_store_short_d16_hi");
    FlatAtomicSwapB32 "flat_atomic_swap_b32" Flat [64 48 51 51] (V1) (V2 V1) Vmem .atomic(Swap, Data::U32)
        .named(OLD, "flat_atomic_swap");
    FlatAtomicCmpswapB32 "flat_atomic_cmpswap_b32" Flat [65 49 52 52] (V1) (V2 V2) Vmem .atomic(CompareSwap, Data::U32)
        .named(OLD, "flat_atomic_cmpswap");
    FlatAtomicAddU32 "flat_atomic_add_u32" Flat [66 50 53 53] (V1) (V2 V1) Vmem .atomic(Add, Data::U32)
        .named(OLD, "flat_atomic_add");
    FlatAtomicSubU32 "flat_atomic_sub_u32" Flat [67 51 54 54] (V1) (V2 V1) Vmem .atomic(Sub, Data::U32)
        .named(OLD, "flat_atomic_sub");
    FlatAtomicMinI32 "flat_atomic_min_i32" Flat [68 53 56 56] (V1) (V2 V1) Vmem .atomic(Min, Data::I32)
        .named(OLD, "flat_atomic_smin");
    FlatAtomicMinU32 "flat_atomic_min_u32" Flat [69 54 57 57] (V1) (V2 V1) Vmem .atomic(Min, Data::U32)
        .named(OLD, "flat_atomic_umin");
    FlatAtomicMaxI32 "flat_atomic_max_i32" Flat [70 55 58 58] (V1) (V2 V1) Vmem .atomic(Max, Data::I32)
        .named(OLD, "flat_atomic_smax");
    FlatAtomicMaxU32 "flat_atomic_max_u32" Flat [71 56 59 59] (V1) (V2 V1) Vmem .atomic(Max, Data::U32)
        .named(OLD, "flat_atomic_umax");
    FlatAtomicAndB32 "flat_atomic_and_b32" Flat [72 57 60 60] (V1) (V2 V1) Vmem .atomic(And, Data::U32)
        .named(OLD, "flat_atomic_and");
    FlatAtomicOrB32 "flat_atomic_or_b32" Flat [73 58 61 61] (V1) (V2 V1) Vmem .atomic(Or, Data::U32)
        .named(OLD, "flat_atomic_or");
    FlatAtomicXorB32 "flat_atomic_xor_b32" Flat [74 59 62 62] (V1) (V2 V1) Vmem .atomic(Xor, Data::U32)
        .named(OLD, "flat_atomic_xor");
    FlatAtomicIncU32 "flat_atomic_inc_u32" Flat [75 60 63 63] (V1) (V2 V1) Vmem .atomic(Inc, Data::U32)
        .named(OLD, "flat_atomic_inc");
    FlatAtomicDecU32 "flat_atomic_dec_u32" Flat [76 61 64 64] (V1) (V2 V1) Vmem .atomic(Dec, Data::U32)
        .named(OLD, "flat_atomic_dec");
    FlatAtomicSwapB64 "flat_atomic_swap_b64" Flat [96 80 65 65] (V2) (V2 V2) Vmem .atomic(Swap, Data::U64)
        .named(OLD, "flat_atomic_swap_x2");
    FlatAtomicCmpswapB64 "flat_atomic_cmpswap_b64" Flat [97 81 66 66] (V2) (V2 V4) Vmem .atomic(CompareSwap, Data::U64)
        .named(OLD, "flat_atomic_cmpswap_x2");
    FlatAtomicAddU64 "flat_atomic_add_u64" Flat [98 82 67 67] (V2) (V2 V2) Vmem .atomic(Add, Data::U64)
        .named(OLD, "flat_atomic_add_x2");
    FlatAtomicSubU64 "flat_atomic_sub_u64" Flat [99 83 68 68] (V2) (V2 V2) Vmem .atomic(Sub, Data::U64)
        .named(OLD, "flat_atomic_sub_x2");
    FlatAtomicMinI64 "flat_atomic_min_i64" Flat [100 85 69 69] (V2) (V2 V2) Vmem .atomic(Min, Data::I64)
        .named(OLD, "flat_atomic_smin_x2");
    FlatAtomicMinU64 "flat_atomic_min_u64" Flat [101 86 70 70] (V2) (V2 V2) Vmem .atomic(Min, Data::U64)
        .named(OLD, "flat_atomic_umin_x2");
    FlatAtomicMaxI64 "flat_atomic_max_i64" Flat [102 87 71 71] (V2) (V2 V2) Vmem .atomic(Max, Data::I64)
        .named(OLD, "flat_atomic_smax_x2");
    FlatAtomicMaxU64 "flat_atomic_max_u64" Flat [103 88 72 72] (V2) (V2 V2) Vmem .atomic(Max, Data::U64)
        .named(OLD, "flat_atomic_umax_x2");
    FlatAtomicAndB64 "flat_atomic_and_b64" Flat [104 89 73 73] (V2) (V2 V2) Vmem .atomic(And, Data::U64)
        .named(OLD, "flat_atomic_and_x2");
    FlatAtomicOrB64 "flat_atomic_or_b64" Flat [105 90 74 74] (V2) (V2 V2) Vmem .atomic(Or, Data::U64)
        .named(OLD, "flat_atomic_or_x2");
    FlatAtomicXorB64 "flat_atomic_xor_b64" Flat [106 91 75 75] (V2) (V2 V2) Vmem .atomic(Xor, Data::U64)
        .named(OLD, "flat_atomic_xor_x2");
    FlatAtomicIncU64 "flat_atomic_inc_u64" Flat [107 92 76 76] (V2) (V2 V2) Vmem .atomic(Inc, Data::U64)
        .named(OLD, "flat_atomic_inc_x2");
    FlatAtomicDecU64 "flat_atomic_dec_u64" Flat [108 93 77 77] (V2) (V2 V2) Vmem .atomic(Dec, Data::U64)
        .named(OLD, "flat_atomic_dec_x2");
    FlatAtomicCmpswapF32 "flat_atomic_cmpswap_f32" Flat [X 62 80 X] (V1) (V2 V2) Vmem .atomic(CompareSwap, Data::F32)
        .mode(D32) .named(RDNA2, "flat_atomic_fcmpswap");
    FlatAtomicMinF32 "flat_atomic_min_f32" Flat [X 63 81 81] (V1) (V2 V1) Vmem .atomic(Min, Data::F32) .mode(D32)
        .named(RDNA4, "flat_atomic_min_num_f32") .named(RDNA2, "flat_atomic_fmin");
    FlatAtomicMaxF32 "flat_atomic_max_f32" Flat [X 64 82 82] (V1) (V2 V1) Vmem .atomic(Max, Data::F32) .mode(D32)
        .named(RDNA4, "flat_atomic_max_num_f32") .named(RDNA2, "flat_atomic_fmax");
    FlatAtomicAddF32 "flat_atomic_add_f32" Flat [77 X 86 86] (V1) (V2 V1) Vmem .not(GFX90A) .atomic(Add, Data::F32)
        .mode(D32);
    FlatAtomicCsubU32 "flat_atomic_sub_clamp_u32" Flat [X X X 55] (V1) (V2 V1) Vmem .atomic(SubClamp, Data::U32);
    FlatAtomicCondSubU32 "flat_atomic_cond_sub_u32" Flat [X X X 80] (V1) (V2 V1) Vmem .atomic(CondSub, Data::U32);
    FlatAtomicPkAddF16 "flat_atomic_pk_add_f16" Flat [78 X X 89] (V1) (V2 V1) Vmem .not(GFX90A)
        .atomic(Add, Data::PkF16) .mode(D16);
    FlatAtomicPkAddBf16 "flat_atomic_pk_add_bf16" Flat [82 X X 90] (V1) (V2 V1) Vmem .not(GFX90A)
        .atomic(Add, Data::PkBf16);
    FlatAtomicCmpswapF64 "flat_atomic_fcmpswap_x2" Flat [X 94 X X] (V2) (V2 V4) Vmem .atomic(CompareSwap, Data::F64)
        .mode(D16);
    FlatAtomicMinF64 "flat_atomic_fmin_x2" Flat [80 95 X X] (V2) (V2 V2) Vmem .atomic(Min, Data::F64) .mode(D16)
        .named(CDNA, "flat_atomic_min_f64");
    FlatAtomicMaxF64 "flat_atomic_fmax_x2" Flat [81 96 X X] (V2) (V2 V2) Vmem .atomic(Max, Data::F64) .mode(D16)
        .named(CDNA, "flat_atomic_max_f64");
    FlatAtomicAddF64 "flat_atomic_add_f64" Flat [79 X X X] (V2) (V2 V2) Vmem .atomic(Add, Data::F64) .mode(D16);

    ScratchLoadU8 "scratch_load_u8" Scratch [16 8 16 16] (V1) (V1 NO S1) Vmem .load(1, Part::Whole)
        .named(OLD, "scratch_load_ubyte");
    ScratchLoadI8 "scratch_load_i8" Scratch [17 9 17 17] (V1) (V1 NO S1) Vmem .load(1, Part::Signed)
        .named(OLD, "scratch_load_sbyte");
    ScratchLoadU16 "scratch_load_u16" Scratch [18 10 18 18] (V1) (V1 NO S1) Vmem .load(2, Part::Whole)
        .named(OLD, "scratch_load_ushort");
    ScratchLoadI16 "scratch_load_i16" Scratch [19 11 19 19] (V1) (V1 NO S1) Vmem .load(2, Part::Signed)
        .named(OLD, "scratch_load_sshort");
    ScratchLoadB32 "scratch_load_b32" Scratch [20 12 20 20] (V1) (V1 NO S1) Vmem .load(4, Part::Whole)
        .named(OLD, "scratch_load_dword");
    ScratchLoadB64 "scratch_load_b64" Scratch [21 13 21 21] (V2) (V1 NO S1) Vmem .load(8, Part::Whole)
        .named(OLD, "scratch_load_dwordx2");
    ScratchLoadB96 "scratch_load_b96" Scratch [22 15 22 22] (V3) (V1 NO S1) Vmem .load(12, Part::Whole)
        .named(OLD, "scratch_load_dwordx3");
    ScratchLoadB128 "scratch_load_b128" Scratch [23 14 23 23] (V4) (V1 NO S1) Vmem .load(16, Part::Whole)
        .named(OLD, "scratch_load_dwordx4");
    ScratchStoreB8 "scratch_store_b8" Scratch [24 24 24 24] () (V1 V1 S1) Vmem .store(1, Part::Whole)
        .named(OLD, "scratch_store_byte");
    ScratchStoreB16 "scratch_store_b16" Scratch [26 26 25 25] () (V1 V1 S1) Vmem .store(2, Part::Whole)
        .named(OLD, "scratch_store_short");
    ScratchStoreB32 "scratch_store_b32" Scratch [28 28 26 26] () (V1 V1 S1) Vmem .store(4, Part::Whole)
        .named(OLD, "scratch_store_dword");
    ScratchStoreB64 "scratch_store_b64" Scratch [29 29 27 27] () (V1 V2 S1) Vmem .store(8, Part::Whole)
        .named(OLD, "scratch_store_dwordx2");
    ScratchStoreB96 "scratch_store_b96" Scratch [30 31 28 28] () (V1 V3 S1) Vmem .store(12, Part::Whole)
        .named(OLD, "scratch_store_dwordx3");
    ScratchStoreB128 "scratch_store_b128" Scratch [31 30 29 29] () (V1 V4 S1) Vmem .store(16, Part::Whole)
        .named(OLD, "scratch_store_dwordx4");
    ScratchLoadD16U8 "scratch_load_d16_u8" Scratch [32 32 30 30] (V1) (V1 NO S1) Vmem {READS_OLD} .load(1, Part::Low)
        .named(OLD, "scratch_load_ubyte_d16");
    ScratchLoadD16I8 "scratch_load_d16_i8" Scratch [34 34 31 31] (V1) (V1 NO S1) Vmem {READS_OLD}
        .load(1, Part::LowSigned) .named(OLD, "scratch_load_sbyte_d16");
    ScratchLoadD16B16 "scratch_load_d16_b16" Scratch [36 36 32 32] (V1) (V1 NO S1) Vmem {READS_OLD} .load(2, Part::Low)
        .named(OLD, "scratch_load_short_d16");
    ScratchLoadD16HiU8 "scratch_load_d16_hi_u8" Scratch [33 33 33 33] (V1) (V1 NO S1) Vmem {READS_OLD}
        .load(1, Part::High) .named(OLD, "scratch_load_ubyte_d16_hi");
    ScratchLoadD16HiI8 "scratch_load_d16_hi_i8" Scratch [35 35 34 34] (V1) (V1 NO S1) Vmem {READS_OLD}
        .load(1, Part::HighSigned) .named(OLD, "scratch_load_sbyte_d16_hi");
    ScratchLoadD16HiB16 "scratch_load_d16_hi_b16" Scratch [37 37 35 35] (V1) (V1 NO S1) Vmem {READS_OLD}
        .load(2, Part::High) .named(OLD, "scratch_load_short_d16_hi");
    ScratchStoreD16HiB8 "scratch_store_d16_hi_b8" Scratch [25 25 36 36] () (V1 V1 S1) Vmem .store(1, Part::High)
        .named(OLD, "scratch_store_byte_d16_hi");
    ScratchStoreD16HiB16 "scratch_store_d16_hi_b16" Scratch [27 27 37 37] () (V1 V1 S1) Vmem .store(2, Part::High)
        .named(OLD, "scratch_store_short_d16_hi");
    ScratchLoadLdsUbyte "scratch_load_lds_ubyte" Scratch [38 264 X X] () (V1 NO S1) Vmem .at(GFX90A, Scratch, 272)
        .load_to_lds(1, Part::Whole) .named(GFX90A | RDNA2, "scratch_load_ubyte");
    ScratchLoadLdsSbyte "scratch_load_lds_sbyte" Scratch [39 265 X X] () (V1 NO S1) Vmem .at(GFX90A, Scratch, 273)
        .load_to_lds(1, Part::Signed) .named(GFX90A | RDNA2, "scratch_load_sbyte");
    ScratchLoadLdsUshort "scratch_load_lds_ushort" Scratch [40 266 X X] () (V1 NO S1) Vmem .at(GFX90A, Scratch, 274)
        .load_to_lds(2, Part::Whole) .named(GFX90A | RDNA2, "scratch_load_ushort");
    ScratchLoadLdsSshort "scratch_load_lds_sshort" Scratch [41 267 X X] () (V1 NO S1) Vmem .at(GFX90A, Scratch, 275)
        .load_to_lds(2, Part::Signed) .named(GFX90A | RDNA2, "scratch_load_sshort");
    ScratchLoadLdsDword "scratch_load_lds_dword" Scratch [42 268 X X] () (V1 NO S1) Vmem .at(GFX90A, Scratch, 276)
        .load_to_lds(4, Part::Whole) .named(GFX90A | RDNA2, "scratch_load_dword");
}
