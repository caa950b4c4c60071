//! Results worked out from the instruction set manuals.

use crate::kernel::evaluate;

#[track_caller]
fn check(target: &str, cases: &[(&str, &[u32], u64)]) {
    for &(text, inputs, wanted) in cases {
        let found = evaluate(target, 0x2f0, text, inputs);
        assert_eq!(found, wanted, "{target}: {text}: {found:#x}, wanted {wanted:#x}");
    }
}

#[test]
fn vector_integers() {
    check(
        "gfx1100",
        &[
            ("v_add_nc_u32_e64 v10, v2, v3 clamp", &[!1, 5], 0xffff_ffff),
            ("v_sub_nc_i32 v10, v2, v3 clamp", &[1 << 31, 5], 0x8000_0000),
            ("v_sub_co_u32 v10, s4, v2, v3\n v_sub_co_ci_u32_e64 v11, s4, v4, 0, s4", &[1, 2, 7], 0x6_ffff_ffff),
            ("v_mad_i64_i32 v[10:11], null, v2, v3, 1", &[!1, 3], !4),
            ("v_mul_hi_i32_i24 v10, v2, v2", &[0x0180_0000], 0x4000),
            ("v_mad_i32_i16 v10, v2.h, v3.l, v3", &[0xffff_0000, 0x1_0002], 0x1_0000),
            ("v_bfe_i32 v10, v2, 4, 4", &[0x90], 0xffff_fff9),
            ("v_bfe_u32 v10, v2, 4, 32", &[0x90], 0),
            ("v_ashrrev_i64 v[10:11], v4, v[2:3]", &[0, 1 << 31, 64 + 36], 0xffff_ffff_f800_0000),
            ("v_alignbit_b32 v10, v2, v3, 36", &[0xa, 0xb0], 0xa000_000b),
            ("v_perm_b32 v10, v2, v3, v4", &[0x4433_2211, 0x8877_6655, 0x0c09_0700], 0x00ff_4455),
            ("v_clz_i32_u32 v10, v2\n v_cls_i32 v11, v3", &[0x100, 0xfff0_0000], 0xc_0000_0017),
            ("v_ctz_i32_b32 v10, 0", &[], 0xffff_ffff),
            ("v_med3_i32 v10, v2, -4, 9", &[1 << 31], 0xffff_fffc),
            ("v_sad_u8 v10, v2, v3, 1", &[0x0102_0304, 0x0402_0301], 7),
            ("v_dot4_i32_iu8 v10, v2, v2, 0 neg_lo:[1,0,0]", &[0x02ff], 0xffff_ff05),
            ("v_pk_sub_u16 v10, v2, v3 op_sel:[1,0] op_sel_hi:[0,1] clamp", &[0x0009_0001, 0x0002_0002], 7),
            ("v_pk_lshlrev_b16 v10, 4, v2 op_sel_hi:[0,1]", &[0x1234_5678], 0x2340_6780),
            ("v_swap_b32 v10, v11", &[], 0xdead_beef_0000_0000),
            ("v_dual_mov_b32 v10, v11 :: v_dual_mov_b32 v11, v10", &[], 0xdead_beef_0000_0000),
            ("s_mov_b32 m0, 1\n v_movrels_b32 v10, v2\n v_movreld_b32 v10, v2", &[5, 6], 0x5_0000_0006),
        ],
    );
    check(
        "gfx950",
        &[
            ("v_bitop3_b32 v10, v2, v3, v4 bitop3:0xca", &[0xff00, 0x1234, 0x5678], 0x1278),
            ("v_lshl_add_u64 v[10:11], v[2:3], 3, 1", &[1 << 31, 0], 0x4_0000_0001),
            ("v_pk_mov_b32 v[10:11], v[2:3], v[4:5] op_sel:[1,0]", &[1, 2, 3, 4], 0x3_0000_0002),
            (
                "s_set_gpr_idx_on 1, 1\n v_mov_b32 v10, v2\n s_set_gpr_idx_off\n v_mov_b32 v11, v2",
                &[5, 6],
                0x5_0000_0006,
            ),
        ],
    );
}

#[test]
fn sixteen_bit_results_treat_the_other_half_by_generation() {
    check(
        "gfx942",
        &[
            ("v_add_u16 v10, v2, v2", &[0x1_0001], 2),
            ("v_mad_u16 v10, v2, v2, 1", &[0x1_0002], 0xdead_0005),
            ("v_mad_legacy_u16 v10, v2, v2, 1", &[0x1_0002], 5),
            (
                "v_mov_b32_sdwa v10, sext(v2) dst_sel:WORD_1 dst_unused:UNUSED_PRESERVE src0_sel:BYTE_1",
                &[0x8000],
                0xff80_beef,
            ),
            ("v_mov_b32_sdwa v10, v2 dst_sel:BYTE_1 dst_unused:UNUSED_SEXT src0_sel:DWORD", &[0x80], 0xffff_8000),
        ],
    );
    check("gfx1030", &[("v_add_f16 v10, v2, v2", &[0x3c00], 0xdead_4000)]);
    check(
        "gfx1100",
        &[
            ("v_add_f16 v10.h, v2.l, v2.h", &[0x4000_3c00], 0x4200_beef),
            ("v_mov_b32 v10, v3\n v_fmac_f16 v10.h, v2.l, v2.h", &[0x4000_3c00, 0x4000_0000], 0x4400_0000),
        ],
    );
}

#[test]
fn conversions_and_parts_of_floats() {
    check(
        "gfx1100",
        &[
            ("v_cvt_i32_f32 v10, v2\n v_cvt_u32_f32 v11, v3", &[0x7f00_0000, 0x7fc0_0000], 0x7fff_ffff),
            ("v_cvt_f32_ubyte2 v10, v2", &[0x0003_0000], 0x4040_0000),
            ("v_cvt_pk_rtz_f16_f32_e64 v10, v2, -v3", &[0x3f80_1fff, 0x7f00_0000], 0xfbff_3c00),
            ("v_frexp_mant_f32 v10, v2\n v_frexp_exp_i32_f32 v11, v2", &[3], 0xffff_ff6d_3f40_0000),
            ("v_ldexp_f64 v[10:11], 1.0, v2", &[-1074i32 as u32], 1),
            ("v_fract_f32 v10, v2", &[0x8000_0001], 0x3f7f_ffff),
            ("v_sin_f32 v10, v2\n v_cos_f32 v11, 0.5", &[0x3f40_0000], 0xbf80_0000_bf80_0000),
            ("v_trig_preop_f64 v[10:11], 1.0, 0", &[], 0x3fe4_5f30_6dc9_c882),
            ("v_cmp_class_f32_e64 s4, -v2, 16\n v_mov_b32 v10, s4", &[1], 1),
            ("v_pk_fma_f16 v10, v2, v2, 1.0 neg_hi:[1,0,0]", &[0x4000_4200], 0xc400_4900),
        ],
    );
}

#[test]
fn scalar_results_and_scc() {
    for (text, value, scc) in [
        ("s_add_u32 s4, -1, 2", 1, 1),
        ("s_add_i32 s4, -1, 2", 1, 0),
        ("s_sub_i32 s4, 0x80000000, 1", 0x7fff_ffff, 1),
        ("s_sub_u32 s4, 1, 2\n s_subb_u32 s4, 5, 1", 3, 0),
        ("s_lshl2_add_u32 s4, 0x40000000, 1", 1, 1),
        ("s_min_i32 s4, -1, 2", 0xffff_ffff, 1),
        ("s_bfe_i32 s4, 2.0, 0x2001d", 0xffff_fffe, 1),
        ("s_lshr_b64 s[4:5], -1, 60", 15, 1),
        ("s_and_not1_b32 s4, 5, 7", 0, 0),
        ("s_movk_i32 s4, 0xfffe\n s_addk_i32 s4, 3", 1, 0),
        ("s_movk_i32 s4, 0xfffe\n s_cmpk_gt_u32 s4, 0xffff", 0xffff_fffe, 1),
        ("s_mov_b32 s4, 1\n s_bitset1_b32 s4, 35\n s_bitcmp0_b32 s4, 3", 9, 0),
        ("s_bcnt1_i32_b64 s4, -2", 63, 1),
        ("s_wqm_b32 s4, 0x201", 0xf0f, 1),
        ("s_or_saveexec_b32 s4, 6\n s_xor_b32 s5, exec_lo, 7\n s_mov_b32 exec_lo, s4", 1, 0),
    ] {
        let text = format!("{text}\n v_mov_b32 v10, s4\n s_cselect_b32 s6, 1, 0\n v_mov_b32 v11, s6");
        check("gfx1100", &[(&text, &[], scc << 32 | value)]);
    }
    check("gfx1201", &[("s_mov_b32 s4, 1.0\n s_fmac_f32 s4, 2.0, 4.0\n v_mov_b32 v10, s4", &[], 0x4110_0000)]);
}
