//! LDS.

family! { lds_rows $
    DsAddU32 "ds_add_u32" Ds [0 0 0 0] () (V1 V1) Lds .atomic(Add, Data::U32);
    DsSubU32 "ds_sub_u32" Ds [1 1 1 1] () (V1 V1) Lds .atomic(Sub, Data::U32);
    DsRsubU32 "ds_rsub_u32" Ds [2 2 2 2] () (V1 V1) Lds .atomic(ReverseSub, Data::U32);
    DsIncU32 "ds_inc_u32" Ds [3 3 3 3] () (V1 V1) Lds .atomic(Inc, Data::U32);
    DsDecU32 "ds_dec_u32" Ds [4 4 4 4] () (V1 V1) Lds .atomic(Dec, Data::U32);
    DsMinI32 "ds_min_i32" Ds [5 5 5 5] () (V1 V1) Lds .atomic(Min, Data::I32);
    DsMaxI32 "ds_max_i32" Ds [6 6 6 6] () (V1 V1) Lds .atomic(Max, Data::I32);
    DsMinU32 "ds_min_u32" Ds [7 7 7 7] () (V1 V1) Lds .atomic(Min, Data::U32);
    DsMaxU32 "ds_max_u32" Ds [8 8 8 8] () (V1 V1) Lds .atomic(Max, Data::U32);
    DsAndB32 "ds_and_b32" Ds [9 9 9 9] () (V1 V1) Lds .atomic(And, Data::U32);
    DsOrB32 "ds_or_b32" Ds [10 10 10 10] () (V1 V1) Lds .atomic(Or, Data::U32);
    DsXorB32 "ds_xor_b32" Ds [11 11 11 11] () (V1 V1) Lds .atomic(Xor, Data::U32);
    DsMskorB32 "ds_mskor_b32" Ds [12 12 12 12] () (V1 V1 V1) Lds .atomic(MaskOr, Data::U32);
    DsStoreB32 "ds_store_b32" Ds [13 13 13 13] () (V1 V1) Lds .store(4, Part::Whole) .named(OLD, "ds_write_b32");
    DsStore2addrB32 "ds_store_2addr_b32" Ds [14 14 14 14] () (V1 V1 V1) Lds {PAIRED} .store(4, Part::Pair)
        .named(OLD, "ds_write2_b32");
    DsStore2addrStride64B32 "ds_store_2addr_stride64_b32" Ds [15 15 15 15] () (V1 V1 V1) Lds {PAIRED}
        .store(4, Part::Pair64) .named(OLD, "ds_write2st64_b32");
    DsCmpstoreB32 "ds_cmpstore_b32" Ds [16 16 16 16] () (V1 V1 V1) Lds .atomic(CompareSwap, Data::U32)
        .named(OLD, "ds_cmpst_b32");
    DsCmpstoreF32 "ds_cmpstore_f32" Ds [17 17 17 X] () (V1 V1 V1) Lds .atomic(CompareSwap, Data::F32) .mode(D32)
        .named(OLD, "ds_cmpst_f32");
    DsMinF32 "ds_min_f32" Ds [18 18 18 18] () (V1 V1) Lds .atomic(Min, Data::F32) .mode(D32)
        .named(RDNA4, "ds_min_num_f32");
    DsMaxF32 "ds_max_f32" Ds [19 19 19 19] () (V1 V1) Lds .atomic(Max, Data::F32) .mode(D32)
        .named(RDNA4, "ds_max_num_f32");
    DsNop "ds_nop" Ds [20 20 20 20] () () Lds {SIDE_EFFECTS};
    DsAddF32 "ds_add_f32" Ds [21 21 21 21] () (V1 V1) Lds .atomic(Add, Data::F32) .mode(D32);
    DsStoreB8 "ds_store_b8" Ds [30 30 30 30] () (V1 V1) Lds .store(1, Part::Whole) .named(OLD, "ds_write_b8");
    DsStoreB16 "ds_store_b16" Ds [31 31 31 31] () (V1 V1) Lds .store(2, Part::Whole) .named(OLD, "ds_write_b16");
    DsAddRtnU32 "ds_add_rtn_u32" Ds [32 32 32 32] (V1) (V1 V1) Lds .atomic(Add, Data::U32);
    DsSubRtnU32 "ds_sub_rtn_u32" Ds [33 33 33 33] (V1) (V1 V1) Lds .atomic(Sub, Data::U32);
    DsRsubRtnU32 "ds_rsub_rtn_u32" Ds [34 34 34 34] (V1) (V1 V1) Lds .atomic(ReverseSub, Data::U32);
    DsIncRtnU32 "ds_inc_rtn_u32" Ds [35 35 35 35] (V1) (V1 V1) Lds .atomic(Inc, Data::U32);
    DsDecRtnU32 "ds_dec_rtn_u32" Ds [36 36 36 36] (V1) (V1 V1) Lds .atomic(Dec, Data::U32);
    DsMinRtnI32 "ds_min_rtn_i32" Ds [37 37 37 37] (V1) (V1 V1) Lds .atomic(Min, Data::I32);
    DsMaxRtnI32 "ds_max_rtn_i32" Ds [38 38 38 38] (V1) (V1 V1) Lds .atomic(Max, Data::I32);
    DsMinRtnU32 "ds_min_rtn_u32" Ds [39 39 39 39] (V1) (V1 V1) Lds .atomic(Min, Data::U32);
    DsMaxRtnU32 "ds_max_rtn_u32" Ds [40 40 40 40] (V1) (V1 V1) Lds .atomic(Max, Data::U32);
    DsAndRtnB32 "ds_and_rtn_b32" Ds [41 41 41 41] (V1) (V1 V1) Lds .atomic(And, Data::U32);
    DsOrRtnB32 "ds_or_rtn_b32" Ds [42 42 42 42] (V1) (V1 V1) Lds .atomic(Or, Data::U32);
    DsXorRtnB32 "ds_xor_rtn_b32" Ds [43 43 43 43] (V1) (V1 V1) Lds .atomic(Xor, Data::U32);
    DsMskorRtnB32 "ds_mskor_rtn_b32" Ds [44 44 44 44] (V1) (V1 V1 V1) Lds .atomic(MaskOr, Data::U32);
    DsStorexchgRtnB32 "ds_storexchg_rtn_b32" Ds [45 45 45 45] (V1) (V1 V1) Lds .atomic(Swap, Data::U32)
        .named(OLD, "ds_wrxchg_rtn_b32");
    DsStorexchg2addrRtnB32 "ds_storexchg_2addr_rtn_b32" Ds [46 46 46 46] (V2) (V1 V1 V1) Lds {LOAD STORE ATOMIC PAIRED}
        .named(OLD, "ds_wrxchg2_rtn_b32");
    DsStorexchg2addrStride64RtnB32 "ds_storexchg_2addr_stride64_rtn_b32" Ds [47 47 47 47] (V2) (V1 V1 V1) Lds
        {LOAD STORE ATOMIC PAIRED}
        .named(OLD, "ds_wrxchg2st64_rtn_b32");
    DsCmpstoreRtnB32 "ds_cmpstore_rtn_b32" Ds [48 48 48 48] (V1) (V1 V1 V1) Lds .atomic(CompareSwap, Data::U32)
        .named(OLD, "ds_cmpst_rtn_b32");
    DsCmpstoreRtnF32 "ds_cmpstore_rtn_f32" Ds [49 49 49 X] (V1) (V1 V1 V1) Lds .atomic(CompareSwap, Data::F32)
        .mode(D32) .named(OLD, "ds_cmpst_rtn_f32");
    DsMinRtnF32 "ds_min_rtn_f32" Ds [50 50 50 50] (V1) (V1 V1) Lds .atomic(Min, Data::F32) .mode(D32)
        .named(RDNA4, "ds_min_num_rtn_f32");
    DsMaxRtnF32 "ds_max_rtn_f32" Ds [51 51 51 51] (V1) (V1 V1) Lds .atomic(Max, Data::F32) .mode(D32)
        .named(RDNA4, "ds_max_num_rtn_f32");
    DsSwizzleB32 "ds_swizzle_b32" Ds [61 53 53 53] (V1) (V1) Lds {CROSS_LANE};
    DsLoadB32 "ds_load_b32" Ds [54 54 54 54] (V1) (V1) Lds .load(4, Part::Whole) .named(OLD, "ds_read_b32");
    DsLoad2addrB32 "ds_load_2addr_b32" Ds [55 55 55 55] (V2) (V1) Lds {PAIRED} .load(4, Part::Pair)
        .named(OLD, "ds_read2_b32");
    DsLoad2addrStride64B32 "ds_load_2addr_stride64_b32" Ds [56 56 56 56] (V2) (V1) Lds {PAIRED} .load(4, Part::Pair64)
        .named(OLD, "ds_read2st64_b32");
    DsLoadI8 "ds_load_i8" Ds [57 57 57 57] (V1) (V1) Lds .load(1, Part::Signed) .named(OLD, "ds_read_i8");
    DsLoadU8 "ds_load_u8" Ds [58 58 58 58] (V1) (V1) Lds .load(1, Part::Whole) .named(OLD, "ds_read_u8");
    DsLoadI16 "ds_load_i16" Ds [59 59 59 59] (V1) (V1) Lds .load(2, Part::Signed) .named(OLD, "ds_read_i16");
    DsLoadU16 "ds_load_u16" Ds [60 60 60 60] (V1) (V1) Lds .load(2, Part::Whole) .named(OLD, "ds_read_u16");
    DsConsume "ds_consume" Ds [189 61 61 61] (V1) () Lds {LOAD STORE SIDE_EFFECTS READS_M0};
    DsAppend "ds_append" Ds [190 62 62 62] (V1) () Lds {LOAD STORE SIDE_EFFECTS READS_M0};
    DsAddU64 "ds_add_u64" Ds [64 64 64 64] () (V1 V2) Lds .atomic(Add, Data::U64);
    DsSubU64 "ds_sub_u64" Ds [65 65 65 65] () (V1 V2) Lds .atomic(Sub, Data::U64);
    DsRsubU64 "ds_rsub_u64" Ds [66 66 66 66] () (V1 V2) Lds .atomic(ReverseSub, Data::U64);
    DsIncU64 "ds_inc_u64" Ds [67 67 67 67] () (V1 V2) Lds .atomic(Inc, Data::U64);
    DsDecU64 "ds_dec_u64" Ds [68 68 68 68] () (V1 V2) Lds .atomic(Dec, Data::U64);
    DsMinI64 "ds_min_i64" Ds [69 69 69 69] () (V1 V2) Lds .atomic(Min, Data::I64);
    DsMaxI64 "ds_max_i64" Ds [70 70 70 70] () (V1 V2) Lds .atomic(Max, Data::I64);
    DsMinU64 "ds_min_u64" Ds [71 71 71 71] () (V1 V2) Lds .atomic(Min, Data::U64);
    DsMaxU64 "ds_max_u64" Ds [72 72 72 72] () (V1 V2) Lds .atomic(Max, Data::U64);
    DsAndB64 "ds_and_b64" Ds [73 73 73 73] () (V1 V2) Lds .atomic(And, Data::U64);
    DsOrB64 "ds_or_b64" Ds [74 74 74 74] () (V1 V2) Lds .atomic(Or, Data::U64);
    DsXorB64 "ds_xor_b64" Ds [75 75 75 75] () (V1 V2) Lds .atomic(Xor, Data::U64);
    DsMskorB64 "ds_mskor_b64" Ds [76 76 76 76] () (V1 V2 V2) Lds .atomic(MaskOr, Data::U64);
    DsStoreB64 "ds_store_b64" Ds [77 77 77 77] () (V1 V2) Lds .store(8, Part::Whole) .named(OLD, "ds_write_b64");
    DsStore2addrB64 "ds_store_2addr_b64" Ds [78 78 78 78] () (V1 V2 V2) Lds {PAIRED} .store(8, Part::Pair)
        .named(OLD, "ds_write2_b64");
    DsStore2addrStride64B64 "ds_store_2addr_stride64_b64" Ds [79 79 79 79] () (V1 V2 V2) Lds {PAIRED}
        .store(8, Part::Pair64) .named(OLD, "ds_write2st64_b64");
    DsCmpstoreB64 "ds_cmpstore_b64" Ds [80 80 80 80] () (V1 V2 V2) Lds .atomic(CompareSwap, Data::U64)
        .named(OLD, "ds_cmpst_b64");
    DsCmpstoreF64 "ds_cmpstore_f64" Ds [81 81 81 X] () (V1 V2 V2) Lds .atomic(CompareSwap, Data::F64) .mode(D16)
        .named(OLD, "ds_cmpst_f64");
    DsMinF64 "ds_min_f64" Ds [82 82 82 82] () (V1 V2) Lds .atomic(Min, Data::F64) .mode(D16)
        .named(RDNA4, "ds_min_num_f64");
    DsMaxF64 "ds_max_f64" Ds [83 83 83 83] () (V1 V2) Lds .atomic(Max, Data::F64) .mode(D16)
        .named(RDNA4, "ds_max_num_f64");
    DsAddRtnU64 "ds_add_rtn_u64" Ds [96 96 96 96] (V2) (V1 V2) Lds .atomic(Add, Data::U64);
    DsSubRtnU64 "ds_sub_rtn_u64" Ds [97 97 97 97] (V2) (V1 V2) Lds .atomic(Sub, Data::U64);
    DsRsubRtnU64 "ds_rsub_rtn_u64" Ds [98 98 98 98] (V2) (V1 V2) Lds .atomic(ReverseSub, Data::U64);
    DsIncRtnU64 "ds_inc_rtn_u64" Ds [99 99 99 99] (V2) (V1 V2) Lds .atomic(Inc, Data::U64);
    DsDecRtnU64 "ds_dec_rtn_u64" Ds [100 100 100 100] (V2) (V1 V2) Lds .atomic(Dec, Data::U64);
    DsMinRtnI64 "ds_min_rtn_i64" Ds [101 101 101 101] (V2) (V1 V2) Lds .atomic(Min, Data::I64);
    DsMaxRtnI64 "ds_max_rtn_i64" Ds [102 102 102 102] (V2) (V1 V2) Lds .atomic(Max, Data::I64);
    DsMinRtnU64 "ds_min_rtn_u64" Ds [103 103 103 103] (V2) (V1 V2) Lds .atomic(Min, Data::U64);
    DsMaxRtnU64 "ds_max_rtn_u64" Ds [104 104 104 104] (V2) (V1 V2) Lds .atomic(Max, Data::U64);
    DsAndRtnB64 "ds_and_rtn_b64" Ds [105 105 105 105] (V2) (V1 V2) Lds .atomic(And, Data::U64);
    DsOrRtnB64 "ds_or_rtn_b64" Ds [106 106 106 106] (V2) (V1 V2) Lds .atomic(Or, Data::U64);
    DsXorRtnB64 "ds_xor_rtn_b64" Ds [107 107 107 107] (V2) (V1 V2) Lds .atomic(Xor, Data::U64);
    DsMskorRtnB64 "ds_mskor_rtn_b64" Ds [108 108 108 108] (V2) (V1 V2 V2) Lds .atomic(MaskOr, Data::U64);
    DsStorexchgRtnB64 "ds_storexchg_rtn_b64" Ds [109 109 109 109] (V2) (V1 V2) Lds .atomic(Swap, Data::U64)
        .named(OLD, "ds_wrxchg_rtn_b64");
    DsStorexchg2addrRtnB64 "ds_storexchg_2addr_rtn_b64" Ds [110 110 110 110] (V4) (V1 V2 V2) Lds
        {LOAD STORE ATOMIC PAIRED}
        .named(OLD, "ds_wrxchg2_rtn_b64");
    DsStorexchg2addrStride64RtnB64 "ds_storexchg_2addr_stride64_rtn_b64" Ds [111 111 111 111] (V4) (V1 V2 V2) Lds
        {LOAD STORE ATOMIC PAIRED}
        .named(OLD, "ds_wrxchg2st64_rtn_b64");
    DsCmpstoreRtnB64 "ds_cmpstore_rtn_b64" Ds [112 112 112 112] (V2) (V1 V2 V2) Lds .atomic(CompareSwap, Data::U64)
        .named(OLD, "ds_cmpst_rtn_b64");
    DsCmpstoreRtnF64 "ds_cmpstore_rtn_f64" Ds [113 113 113 X] (V2) (V1 V2 V2) Lds .atomic(CompareSwap, Data::F64)
        .mode(D16) .named(OLD, "ds_cmpst_rtn_f64");
    DsMinRtnF64 "ds_min_rtn_f64" Ds [114 114 114 114] (V2) (V1 V2) Lds .atomic(Min, Data::F64) .mode(D16)
        .named(RDNA4, "ds_min_num_rtn_f64");
    DsMaxRtnF64 "ds_max_rtn_f64" Ds [115 115 115 115] (V2) (V1 V2) Lds .atomic(Max, Data::F64) .mode(D16)
        .named(RDNA4, "ds_max_num_rtn_f64");
    DsLoadB64 "ds_load_b64" Ds [118 118 118 118] (V2) (V1) Lds .load(8, Part::Whole) .named(OLD, "ds_read_b64");
    DsLoad2addrB64 "ds_load_2addr_b64" Ds [119 119 119 119] (V4) (V1) Lds {PAIRED} .load(8, Part::Pair)
        .named(OLD, "ds_read2_b64");
    DsLoad2addrStride64B64 "ds_load_2addr_stride64_b64" Ds [120 120 120 120] (V4) (V1) Lds {PAIRED}
        .load(8, Part::Pair64) .named(OLD, "ds_read2st64_b64");
    DsAddRtnF32 "ds_add_rtn_f32" Ds [53 85 121 121] (V1) (V1 V1) Lds .atomic(Add, Data::F32) .mode(D32);
    DsStoreB8D16Hi "ds_store_b8_d16_hi" Ds [84 160 160 160] () (V1 V1) Lds .store(1, Part::High)
        .named(OLD, "ds_write_b8_d16_hi");
    DsStoreB16D16Hi "ds_store_b16_d16_hi" Ds [85 161 161 161] () (V1 V1) Lds .store(2, Part::High)
        .named(OLD, "ds_write_b16_d16_hi");
    DsLoadU8D16 "ds_load_u8_d16" Ds [86 162 162 162] (V1) (V1) Lds {READS_OLD} .load(1, Part::Low)
        .named(OLD, "ds_read_u8_d16");
    DsLoadU8D16Hi "ds_load_u8_d16_hi" Ds [87 163 163 163] (V1) (V1) Lds {READS_OLD} .load(1, Part::High)
        .named(OLD, "ds_read_u8_d16_hi");
    DsLoadI8D16 "ds_load_i8_d16" Ds [88 164 164 164] (V1) (V1) Lds {READS_OLD} .load(1, Part::LowSigned)
        .named(OLD, "ds_read_i8_d16");
    DsLoadI8D16Hi "ds_load_i8_d16_hi" Ds [89 165 165 165] (V1) (V1) Lds {READS_OLD} .load(1, Part::HighSigned)
        .named(OLD, "ds_read_i8_d16_hi");
    DsLoadU16D16 "ds_load_u16_d16" Ds [90 166 166 166] (V1) (V1) Lds {READS_OLD} .load(2, Part::Low)
        .named(OLD, "ds_read_u16_d16");
    DsLoadU16D16Hi "ds_load_u16_d16_hi" Ds [91 167 167 167] (V1) (V1) Lds {READS_OLD} .load(2, Part::High)
        .named(OLD, "ds_read_u16_d16_hi");
    DsStoreAddtidB32 "ds_store_addtid_b32" Ds [29 176 176 176] () (NO V1) Lds {STORE READS_M0}
        .named(OLD, "ds_write_addtid_b32");
    DsLoadAddtidB32 "ds_load_addtid_b32" Ds [182 177 177 177] (V1) () Lds {LOAD READS_M0}
        .named(OLD, "ds_read_addtid_b32");
    DsPermuteB32 "ds_permute_b32" Ds [62 178 178 178] (V1) (V1 V1) Lds {CROSS_LANE};
    DsBpermuteB32 "ds_bpermute_b32" Ds [63 179 179 179] (V1) (V1 V1) Lds {CROSS_LANE};
    DsStoreB96 "ds_store_b96" Ds [222 222 222 222] () (V1 V3) Lds .store(12, Part::Whole) .named(OLD, "ds_write_b96");
    DsStoreB128 "ds_store_b128" Ds [223 223 223 223] () (V1 V4) Lds .store(16, Part::Whole)
        .named(OLD, "ds_write_b128");
    DsLoadB96 "ds_load_b96" Ds [254 254 254 254] (V3) (V1) Lds .load(12, Part::Whole) .named(OLD, "ds_read_b96");
    DsLoadB128 "ds_load_b128" Ds [255 255 255 255] (V4) (V1) Lds .load(16, Part::Whole) .named(OLD, "ds_read_b128");
    DsCondSubU32 "ds_cond_sub_u32" Ds [X X X 152] () (V1 V1) Lds .atomic(CondSub, Data::U32);
    DsSubClampU32 "ds_sub_clamp_u32" Ds [X X X 153] () (V1 V1) Lds .atomic(SubClamp, Data::U32);
    DsPkAddF16 "ds_pk_add_f16" Ds [23 X X 154] () (V1 V1) Lds .not(GFX90A) .atomic(Add, Data::PkF16) .mode(D16);
    DsPkAddBf16 "ds_pk_add_bf16" Ds [24 X X 155] () (V1 V1) Lds .not(GFX90A) .atomic(Add, Data::PkBf16);
    DsCondSubRtnU32 "ds_cond_sub_rtn_u32" Ds [X X X 168] (V1) (V1 V1) Lds .atomic(CondSub, Data::U32);
    DsSubClampRtnU32 "ds_sub_clamp_rtn_u32" Ds [X X X 169] (V1) (V1 V1) Lds .atomic(SubClamp, Data::U32);
    DsPkAddRtnF16 "ds_pk_add_rtn_f16" Ds [183 X X 170] (V1) (V1 V1) Lds .not(GFX90A) .atomic(Add, Data::PkF16)
        .mode(D16);
    DsPkAddRtnBf16 "ds_pk_add_rtn_bf16" Ds [184 X X 171] (V1) (V1 V1) Lds .not(GFX90A) .atomic(Add, Data::PkBf16);
    DsBpermuteFiB32 "ds_bpermute_fi_b32" Ds [X X X 205] (V1) (V1 V1) Lds {CROSS_LANE};
    DsAddF64 "ds_add_f64" Ds [92 X X X] () (V1 V2) Lds .atomic(Add, Data::F64) .mode(D16);
    DsAddRtnF64 "ds_add_rtn_f64" Ds [124 X X X] (V2) (V1 V2) Lds .atomic(Add, Data::F64) .mode(D16);
    DsReadB64TrB4 "ds_read_b64_tr_b4" Ds [224 X X X] (V2) (V1) Lds {LOAD CROSS_LANE} .not(GFX90A | GFX942);
    DsReadB96TrB6 "ds_read_b96_tr_b6" Ds [225 X X X] (V3) (V1) Lds {LOAD CROSS_LANE} .not(GFX90A | GFX942);
    DsReadB64TrB8 "ds_read_b64_tr_b8" Ds [226 X X X] (V2) (V1) Lds {LOAD CROSS_LANE} .not(GFX90A | GFX942);
    DsReadB64TrB16 "ds_read_b64_tr_b16" Ds [227 X X X] (V2) (V1) Lds {LOAD CROSS_LANE} .not(GFX90A | GFX942);
}
