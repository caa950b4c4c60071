//! Scalar memory.

family! { scalar_memory_rows $
    SLoadB32 "s_load_b32" Smem [0 0 0 0] (S1) (S2 S1) Smem .load(4, Part::Whole) .named(OLD, "s_load_dword");
    SLoadB64 "s_load_b64" Smem [1 1 1 1] (S2) (S2 S1) Smem .load(8, Part::Whole) .named(OLD, "s_load_dwordx2");
    SLoadB128 "s_load_b128" Smem [2 2 2 2] (S4) (S2 S1) Smem .load(16, Part::Whole) .named(OLD, "s_load_dwordx4");
    SLoadB256 "s_load_b256" Smem [3 3 3 3] (S8) (S2 S1) Smem .load(32, Part::Whole) .named(OLD, "s_load_dwordx8");
    SLoadB512 "s_load_b512" Smem [4 4 4 4] (S16) (S2 S1) Smem .load(64, Part::Whole) .named(OLD, "s_load_dwordx16");
    SBufferLoadB32 "s_buffer_load_b32" Smem [8 8 8 16] (S1) (S4 S1) Smem .load(4, Part::Whole)
        .named(OLD, "s_buffer_load_dword");
    SBufferLoadB64 "s_buffer_load_b64" Smem [9 9 9 17] (S2) (S4 S1) Smem .load(8, Part::Whole)
        .named(OLD, "s_buffer_load_dwordx2");
    SBufferLoadB128 "s_buffer_load_b128" Smem [10 10 10 18] (S4) (S4 S1) Smem .load(16, Part::Whole)
        .named(OLD, "s_buffer_load_dwordx4");
    SBufferLoadB256 "s_buffer_load_b256" Smem [11 11 11 19] (S8) (S4 S1) Smem .load(32, Part::Whole)
        .named(OLD, "s_buffer_load_dwordx8");
    SBufferLoadB512 "s_buffer_load_b512" Smem [12 12 12 20] (S16) (S4 S1) Smem .load(64, Part::Whole)
        .named(OLD, "s_buffer_load_dwordx16");
    SGl1Inv "s_gl1_inv" Smem [X 31 32 X] () () Smem {SIDE_EFFECTS};
    SDcacheInv "s_dcache_inv" Smem [32 32 33 33] () () Smem {SIDE_EFFECTS};
    SLoadB96 "s_load_b96" Smem [X X X 5] (S3) (S2 S1) Smem .load(12, Part::Whole);
    SLoadI8 "s_load_i8" Smem [X X X 8] (S1) (S2 S1) Smem .load(1, Part::Signed);
    SLoadU8 "s_load_u8" Smem [X X X 9] (S1) (S2 S1) Smem .load(1, Part::Whole);
    SLoadI16 "s_load_i16" Smem [X X X 10] (S1) (S2 S1) Smem .load(2, Part::Signed);
    SLoadU16 "s_load_u16" Smem [X X X 11] (S1) (S2 S1) Smem .load(2, Part::Whole);
    SBufferLoadB96 "s_buffer_load_b96" Smem [X X X 21] (S3) (S4 S1) Smem .load(12, Part::Whole);
    SBufferLoadI8 "s_buffer_load_i8" Smem [X X X 24] (S1) (S4 S1) Smem .load(1, Part::Signed);
    SBufferLoadU8 "s_buffer_load_u8" Smem [X X X 25] (S1) (S4 S1) Smem .load(1, Part::Whole);
    SBufferLoadI16 "s_buffer_load_i16" Smem [X X X 26] (S1) (S4 S1) Smem .load(2, Part::Signed);
    SBufferLoadU16 "s_buffer_load_u16" Smem [X X X 27] (S1) (S4 S1) Smem .load(2, Part::Whole);
    SMemtime "s_memtime" Smem [36 36 X X] (S2) () Smem {SIDE_EFFECTS};
    SMemrealtime "s_memrealtime" Smem [37 37 X X] (S2) () Smem {SIDE_EFFECTS};
    SStoreB32 "s_store_dword" Smem [16 X X X] () (S2 S1 S1) Smem .store(4, Part::Whole);
    SStoreB64 "s_store_dwordx2" Smem [17 X X X] () (S2 S1 S2) Smem .store(8, Part::Whole);
    SStoreB128 "s_store_dwordx4" Smem [18 X X X] () (S2 S1 S4) Smem .store(16, Part::Whole);
    SDcacheWb "s_dcache_wb" Smem [33 X X X] () () Smem {SIDE_EFFECTS};
    SDcacheInvVol "s_dcache_inv_vol" Smem [34 X X X] () () Smem {SIDE_EFFECTS};
    SDcacheWbVol "s_dcache_wb_vol" Smem [35 X X X] () () Smem {SIDE_EFFECTS};
}
