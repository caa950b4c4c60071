use crate::support::*;

const DPP: &str = "v_mov_b32_dpp v2, v0 row_shr:1 row_mask:0xf bank_mask:0xf";

/// Checks the wait states between two instructions on gfx90a, gfx942 and gfx950.
#[track_caller]
fn check_wait_states(first: &str, then: &str, expected: [u32; 3]) {
    let found = ["gfx90a", "gfx942", "gfx950"].map(|name| {
        let listing = compile(&target(name), &format!("{first} | {then}"));
        listing
            .iter()
            .filter_map(|line| line.strip_prefix("s_nop "))
            .map(|n| n.parse::<u32>().unwrap() + 1)
            .sum::<u32>()
    });
    assert_eq!(found, expected, "{first} | {then}");
}

#[test]
fn cdna_wait_states() {
    for (first, then, expected) in [
        ("v_readfirstlane_b32 s0, v0", "global_load_dword v1, v2, s[0:1]", [5, 5, 5]),
        ("v_readfirstlane_b32 s0, v0", "v_readlane_b32 s1, v1, s0", [4, 4, 4]),
        ("v_cmp_eq_u32 vcc, v0, v1", "v_div_fmas_f32 v0, v1, v2, v3", [4, 4, 4]),
        ("v_cmp_eq_u32 vcc, v0, v1", "v_cndmask_b32 v0, v1, v2, vcc", [0, 2, 2]),
        ("v_cmpx_eq_u32 vcc, v0, v1", DPP, [5, 5, 5]),
        ("v_mov_b32 v0, 0", DPP, [2, 2, 2]),
        ("v_mov_b32 v0, 0", "v_readfirstlane_b32 s0, v0", [0, 1, 1]),
        ("v_rcp_f32 v0, v1", "v_add_f32 v2, v0, v0", [0, 1, 1]),
        ("v_rcp_f32 v0, v1", "v_rcp_f32 v2, v0", [0, 0, 0]),
        ("v_pk_add_f16 v0, v1, v1", "v_add_f32 v2, v0, v0", [0, 1, 1]),
        ("v_dot2_f32_f16 v0, v1, v2, v0", "v_add_f32 v2, v0, v0", [3, 3, 3]),
        ("v_dot2c_f32_f16 v0, v1, v2", "v_dot2c_f32_f16 v0, v1, v2", [0, 0, 0]),
        ("v_dot2_u32_u16 v0, v1, v2, v0", "v_dot2_u32_u16 v0, v1, v2, v0", [0, 1, 1]),
        ("global_store_dwordx4 v0, v[4:7], s[0:1]", "v_mov_b32 v5, 0", [1, 2, 2]),
        ("s_mov_b32 m0, s0", "s_sendmsg 1", [1, 1, 1]),
        ("s_setreg_b32 hwreg(HW_REG_MODE), s0", "s_getreg_b32 s1, hwreg(HW_REG_MODE)", [2, 2, 2]),
    ] {
        check_wait_states(first, then, expected);
    }
}

#[test]
fn matrix_wait_states() {
    let mfma = |result: u32, addend: u32| {
        format!("v_mfma_f32_32x32x8_f16 a[{result}:{}], v[0:1], v[2:3], a[{addend}:{}]", result + 15, addend + 15)
    };
    check_wait_states(&mfma(0, 0), "v_accvgpr_read_b32 v4, a3", [19, 11, 12]);
    check_wait_states(&mfma(0, 0), &mfma(0, 0), [0, 0, 0]);
    check_wait_states(&mfma(0, 0), &mfma(0, 0).replace("32x32x8", "16x16x4_4b"), [16, 9, 10]);
    check_wait_states(&mfma(0, 0), &mfma(32, 8), [16, 9, 10]);
    check_wait_states(&mfma(0, 16), "v_accvgpr_write_b32 a16, 0", [15, 7, 7]);
    check_wait_states("v_mov_b32 v0, 0", &mfma(0, 0), [2, 2, 2]);
}

#[test]
fn wait_states_hold_on_the_shortest_path() {
    check_added(
        "gfx90a",
        "v_readfirstlane_b32 s0, v0 | s_cbranch_scc1 1 | s_sleep 1 | s_sleep 1 | s_sleep 1
         1: | + s_nop 3 | global_store_dword v1, v2, s[0:1]",
    );
    check_added("gfx90a", &format!("1: | + s_nop 0 | {DPP} | s_sleep 1 | v_mov_b32 v0, 0 | s_cbranch_scc1 1"));
}

#[test]
fn independent_work_fills_the_wait_states() {
    check(
        "gfx942",
        "v_cmp_eq_u32 s[0:1], v0, v1 | v_cndmask_b32 v2, v0, v1, s[0:1] | v_not_b32 v0, v2 | v_not_b32 v3, v4
         v_not_b32 v4, v5 | v_not_b32 v6, v7",
        "v_cmp_eq_u32_e32 vcc, v0, v1 | v_not_b32_e32 v3, v4 | v_not_b32_e32 v4, v5 | v_cndmask_b32_e32 v2, v0, v1, vcc
         v_not_b32_e32 v0, v2 | v_not_b32_e32 v6, v7",
    );
}

#[test]
fn breaks_a_run_that_a_replay_would_corrupt() {
    let loads = |between| format!("s_load_dword s4, s[0:1], 0 | {between} s_load_dwordx2 s[0:1], s[0:1], 0");
    check_added("gfx942", &loads("+ s_nop 0 |"));
    check_added("gfx942:xnack-", &loads(""));
    check_added("gfx942", "global_load_dword v1, v0, s[0:1] | + s_nop 0 | global_store_dword v0, v2, s[0:1]");
    check_added("gfx942", "global_load_dword v1, v0, s[0:1] | global_load_dword v2, v0, s[2:3]");
}

#[test]
fn moves_a_shift_amount_out_of_the_last_register() {
    check("gfx90a", "v_lshlrev_b64 v[0:1], v7, v[2:3]", "v_mov_b32_e32 v0, v7 | v_lshlrev_b64 v[0:1], v0, v[2:3]");
    check(
        "gfx90a",
        "v_lshlrev_b64 v[0:1], v7, v[0:1]",
        "v_swap_b32 v6, v2 | v_swap_b32 v7, v3 | v_lshlrev_b64 v[0:1], v3, v[0:1]
         v_swap_b32 v6, v2 | v_swap_b32 v7, v3",
    );
    check_added("gfx90a", "v_mov_b32 v8, 0 | v_lshlrev_b64 v[0:1], v7, v[2:3]");
    check_added("gfx942", "v_lshlrev_b64 v[0:1], v7, v[2:3]");
}

#[test]
fn rdna2_keeps_a_mode_switch_from_a_float_atomic() {
    check_added("gfx1030", "global_atomic_fmax v0, v1, s[0:1] | s_sleep 1 | + s_nop 1 | s_denorm_mode 0");
    check_added("gfx1030", "global_atomic_smax v0, v1, s[0:1] | s_denorm_mode 0");
}

const AWAIT_VGPRS: &str = "+ s_waitcnt_depctr depctr_va_vdst(0)";

#[test]
fn rdna3_waits_for_a_recent_transcendental() {
    let others = |count| "v_xor_b32 v9, v9, v9 |".repeat(count);
    check_added("gfx1100", &format!("v_rcp_f32 v0, v1 | {} {AWAIT_VGPRS} | v_not_b32 v2, v0", others(5)));
    check_added("gfx1100", &format!("v_rcp_f32 v0, v1 | {} v_not_b32 v2, v0", others(6)));
    check_added("gfx1100", "v_rcp_f32 v0, v1 | ds_store_b32 v1, v1 | v_not_b32 v2, v0");
    check_added("gfx1201", "v_rcp_f32 v0, v1 | v_not_b32 v2, v0");
}

#[test]
fn rdna3_wave64() {
    check_added(
        "gfx1100 wave64",
        &format!("v_mov_b32 v0, 0 | s_mov_b64 exec, -1 | v_mov_b32 v1, 0 | {AWAIT_VGPRS} | v_add_f32 v2, v0, v1"),
    );
    check_added(
        "gfx1100 wave64",
        "v_cndmask_b32 v0, v1, v2, s[0:1] | s_mov_b32 s1, 0
         + s_waitcnt_depctr depctr_sa_sdst(0) depctr_va_sdst(0) depctr_va_vcc(0) | v_mov_b32 v0, s1",
    );
}

#[test]
fn rdna_keeps_valus_apart() {
    let wmma = |result, a| format!("v_wmma_f32_16x16x16_f16 {result}, {a}, v[8:15], {result}");
    check_added("gfx1100", &format!("{} | + v_nop | {}", wmma("v[16:23]", "v[0:7]"), wmma("v[24:31]", "v[16:23]")));
    check_added("gfx1100", &format!("{0} | {0}", wmma("v[16:23]", "v[0:7]")));
    check_added("gfx1201", "v_cmpx_eq_u32 v0, v1 | + v_mov_b32_e32 v3, v3 | v_permlanex16_b32 v2, v3, 0, 0");
}

#[test]
fn rdna4_waits_for_an_sgpr_that_a_valu_has_read() {
    check_added("gfx1201", "s_mov_b32 s1, 0 | v_not_b32 v0, s1");
    check_added("gfx1201", "v_not_b32 v0, s0 | s_mov_b32 s1, 0 | + s_wait_alu depctr_sa_sdst(0) | v_not_b32 v0, s1");
    check_added(
        "gfx1201",
        "1: | v_readlane_b32 s2, v0, 0 | + s_wait_alu depctr_va_sdst(0) | v_not_b32 v0, s2 | s_cbranch_scc1 1",
    );
}
