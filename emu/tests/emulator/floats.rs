//! MODE, and the instructions that depart from it.

use wavelift_emu::{Approximation, Settings};

use crate::kernel::{TARGETS, evaluate, evaluate_with};

const IEEE: u32 = 0x2f0;
const FLUSH: u32 = 0x200;
const ONE: u32 = 0x3f80_0000;

/// The measurements of -2^-24, an f16 denormal, times 2^-14.
#[test]
fn dot2_reproduces_the_hardware_table() {
    const EXACT: u64 = 0xac80_0000;
    let row = |target, text| [IEEE, IEEE & 0xff, FLUSH].map(|mode| evaluate(target, mode, text, &[0x8001, 0x0400]));
    for text in ["v_dot2_f32_f16 v10, v2, v3, 0", "v_mov_b32 v10, 0\n v_dot2acc_f32_f16 v10, v2, v3"] {
        assert_eq!(row("gfx90a", text), [0; 3]);
        assert_eq!(row("gfx950", text), [EXACT; 3]);
        assert_eq!(row("gfx1100", text), [0xac80_0200; 3]);
    }
    assert_eq!(row("gfx1201", "v_dot2_f32_f16 v10, v2, v3, 0"), [EXACT; 3]);
    for target in ["gfx90a", "gfx950"] {
        assert_eq!(row(target, "v_fma_mix_f32 v10, v2, v3, 0 op_sel_hi:[1,1,0]"), [EXACT, EXACT, 0]);
    }
    let cancel = |target| evaluate(target, IEEE, "v_dot2_f32_f16 v10, v2, v3, 0", &[0x3c00_3c00, 0xbc00_3c00]);
    assert_eq!([cancel("gfx1100"), cancel("gfx1201")], [0xb380_0000, 0]);
    let exact = Settings { exact_sums: true, ..Settings::default() };
    assert_eq!(evaluate_with("gfx1100", IEEE, &exact, "v_dot2_f32_f16 v10, v2, v3, 0", &[0x8001, 0x0400]), EXACT);
}

#[test]
fn each_type_follows_its_own_fields() {
    for target in TARGETS {
        let tiny = 0x3080_0000;
        let sums = |mode| [ONE, ONE | 1 << 31].map(|one| evaluate(target, mode, "v_add_f32 v10, v2, v3", &[one, tiny]));
        assert_eq!(sums(IEEE | 0b0100), [0x3f80_0000, 0xbf80_0000]);
        assert_eq!(sums(IEEE | 1), [0x3f80_0001, 0xbf7f_ffff]);
        assert_eq!(sums(IEEE | 2), [0x3f80_0000, 0xbf80_0000]);
        assert_eq!(sums(IEEE | 3), [0x3f80_0000, 0xbf7f_ffff]);
        let wide = |mode| evaluate(target, mode, "v_add_f64 v[10:11], 1.0, v[2:3]", &[1, 0]) & 1;
        assert_eq!([wide(IEEE | 1), wide(IEEE | 1 << 2), wide(0x230 | 1 << 2)], [0, 1, 0]);
        let by_mode = |text, input| [0, 1, 2, 3].map(|field| evaluate(target, 0x2c0 | field << 4, text, &[input]));
        assert_eq!(by_mode("v_mul_f32 v10, 4.0, v2", 0x0040_0000), [0, 0x0100_0000, 0, 0x0100_0000]);
        assert_eq!(by_mode("v_mul_f32 v10, -0.5, v2", 0x0080_0000), [1 << 31, 1 << 31, 0x8040_0000, 0x8040_0000]);
        assert_eq!(by_mode("v_rcp_f32 v10, v2", 0x0040_0000), [0x7f80_0000; 4]);
        assert_eq!(by_mode("v_mov_b32 v10, v2", 1), [1; 4]);
    }
}

#[test]
fn switches_change_the_mode() {
    let add = "v_add_f32 v10, 1.0, v2";
    assert_eq!(evaluate("gfx1100", IEEE, &format!("s_round_mode 1\n {add}"), &[1]), 0x3f80_0001);
    assert_eq!(evaluate("gfx1100", IEEE, &format!("s_round_mode 1\n s_denorm_mode 12\n {add}"), &[1]), 0x3f80_0000);
    let setreg = "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 2), 1";
    assert_eq!(evaluate("gfx942", IEEE, &format!("{setreg}\n {add}"), &[1]), 0x3f80_0001);
    let getreg = "s_nop 1\n s_getreg_b32 s4, hwreg(HW_REG_MODE, 0, 8)\n v_mov_b32 v10, s4";
    assert_eq!(evaluate("gfx942", IEEE, &format!("{setreg}\n {getreg}"), &[]), 0xf1);
}

#[test]
fn mad_rounds_twice_and_always_flushes() {
    let near_one = [ONE + 1, ONE + 1, 0xbf80_0002];
    assert_eq!(evaluate("gfx90a", IEEE, "v_fma_f32 v10, v2, v3, v4", &near_one), 0x2880_0000);
    assert_eq!(evaluate("gfx90a", IEEE, "v_mad_f32 v10, v2, v3, v4", &near_one), 0);
    assert_eq!(evaluate("gfx90a", IEEE, "v_mad_f32 v10, v2, 1.0, 0", &[1]), 0);
}

#[test]
fn omod_needs_flushing_and_no_ieee_bit_before_rdna4() {
    let doubled = |target, mode, input| evaluate(target, mode, "v_mul_f32_e64 v10, 1.0, v2 mul:2", &[input]);
    assert_eq!([IEEE, FLUSH, 0xf0, 0].map(|mode| doubled("gfx1100", mode, ONE) >> 20), [0x3f8, 0x3f8, 0x3f8, 0x400]);
    assert_eq!([ONE, 1 << 31, 0x0040_0000].map(|input| doubled("gfx1201", IEEE, input)), [0x4000_0000, 0, 0]);
}

#[test]
fn clamp_and_minimum_treat_nans_as_documented() {
    let (quiet, signalling) = (0x7fc0_0000, 0x7f80_0001);
    let clamped = |input| evaluate("gfx1100", IEEE, "v_max_f32_e64 v10, v2, v2 clamp", &[input]);
    assert_eq!([quiet, 0x4000_0000, 0xbf80_0000, 0x3f00_0000].map(clamped), [0, ONE.into(), 0, 0x3f00_0000]);
    let least = |mode, a, b| evaluate("gfx1100", mode, "v_min_f32 v10, v2, v3", &[a, b]) as u32;
    assert_eq!(
        [least(IEEE, quiet, ONE), least(IEEE, ONE, signalling), least(0xf0, signalling, ONE)],
        [ONE, 0x7fc0_0001, ONE]
    );
    assert_eq!(least(IEEE, 0, 1 << 31), 1 << 31);
    assert_eq!(evaluate("gfx1201", IEEE, "v_minimum_f32 v10, v2, v3", &[ONE, quiet]), u64::from(quiet));
}

#[test]
fn approximations_stay_within_an_ulp_and_move_when_told() {
    let with = |approximation, text, input| {
        evaluate_with("gfx1100", IEEE, &Settings { approximation, ..Settings::default() }, text, &[input])
    };
    let choices = [Approximation::Lowest, Approximation::Nearest, Approximation::Highest];
    let rcp = |input| choices.map(|choice| with(choice, "v_rcp_f32 v10, v2", input));
    assert_eq!(rcp(0x4040_0000), [0x3eaa_aaaa, 0x3eaa_aaab, 0x3eaa_aaab]);
    assert_eq!(rcp(ONE), [0x3f7f_ffff, 0x3f80_0000, 0x3f80_0001]);
    assert_eq!(rcp(0x3fff_ffff), [0x3f00_0001; 3]);
    assert_eq!(rcp(0), [0x7f80_0000; 3]);
    let mut seeded: Vec<_> =
        (0..16).map(|seed| with(Approximation::Seeded(seed), "v_sqrt_f32 v10, v2", 0x4110_0000)).collect();
    seeded.sort();
    seeded.dedup();
    assert_eq!(seeded, [0x403f_ffff, 0x4040_0000, 0x4040_0001]);
}

#[test]
fn undecided_instructions_can_be_read_both_ways() {
    let both = |mode, text, inputs: &[u32]| {
        [false, true].map(|other_reading| {
            evaluate_with("gfx1100", mode, &Settings { other_reading, ..Settings::default() }, text, inputs)
        })
    };
    assert_eq!(both(IEEE | 1 << 2, "v_cvt_f32_f64 v10, v[2:3]", &[1, 0x3ff0_0000]), [0x3f80_0001, 0x3f80_0000]);
    assert_eq!(both(0x2c0, "v_fma_mix_f32 v10, v2, 1.0, 0 op_sel_hi:[1,0,0]", &[1]), [0x3380_0000, 0]);
    let above_tie = [0x3f80_1000, 0x3080_0000];
    assert_eq!(both(IEEE, "v_fma_mixlo_f16 v10, v2, 1.0, v3", &above_tie), [0xdead_3c00, 0xdead_3c01]);
}

#[test]
fn eight_bit_floats_have_each_targets_format() {
    let narrow = |target| evaluate(target, IEEE, "v_cvt_pk_fp8_f32 v10, v2, v3", &[ONE, 0xc370_0000]);
    assert_eq!(["gfx942", "gfx950", "gfx1201"].map(narrow), [0xdead_ff40, 0xdead_f738, 0xdead_f738]);
    let widen = |target| evaluate(target, IEEE, "v_cvt_pk_f32_bf8 v[10:11], v2", &[0x013c]);
    assert_eq!(["gfx942", "gfx950"].map(widen), [0x3700_0000_3f00_0000, 0x3780_0000_3f80_0000]);
}
