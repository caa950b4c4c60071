use crate::support::*;

#[test]
fn takes_the_short_form_where_the_operands_allow() {
    for (input, expected) in [
        ("v_add_f32 v0, v1, v2", "v_add_f32_e32 v0, v1, v2"),
        ("v_sub_f32 v0, v1, s2", "v_subrev_f32_e32 v0, s2, v1"),
        ("v_lshlrev_b32 v0, v1, s2", "v_lshlrev_b32_e64 v0, v1, s2"),
        ("v_add_f32 v0, -v1, v2", "v_add_f32_e64 v0, -v1, v2"),
        ("v_cmp_lt_f32 vcc_lo, v1, 1.0", "v_cmp_gt_f32_e32 vcc_lo, 1.0, v1"),
        ("v_fma_f32 v0, v1, s2, v0", "v_fmac_f32_e32 v0, s2, v1"),
        ("v_fma_f32 v0, v1, v2, 0x41200000", "v_fmaak_f32 v0, v1, v2, 0x41200000"),
        ("v_fma_f32 v0, 0x41200000, v1, v2", "v_fmamk_f32 v0, v1, 0x41200000, v2"),
        ("v_fma_f32 v0, v1, v2, v3", "v_fma_f32 v0, v1, v2, v3"),
        ("v_add_f16 v0.l, v1.l, v127.l", "v_add_f16_e32 v0.l, v1.l, v127.l"),
        ("v_add_f16 v0.l, v1.l, v128.l", "v_add_f16_e64 v0.l, v1.l, v128.l"),
    ] {
        check("gfx1100", input, expected);
    }
}

#[test]
fn moves_small_literals_into_scalar_instructions() {
    for (input, expected) in [
        ("s_mov_b32 s0, 0xffff8000", "s_movk_i32 s0, -32768"),
        ("s_mov_b32 s0, 0x8000", "s_mov_b32 s0, 0x8000"),
        ("s_add_i32 s0, 0x100, s0", "s_addk_i32 s0, 256"),
        ("s_add_i32 s0, s1, 0x100", "s_add_i32 s0, s1, 0x100"),
        ("s_add_u32 s0, s0, 0x100", "s_add_u32 s0, s0, 0x100"),
        ("s_cmp_lt_i32 0x100, s0", "s_cmpk_gt_i32 s0, 256"),
        ("s_cmp_lt_i32 s0, 0x8000", "s_cmp_lt_i32 s0, 0x8000"),
        ("s_cmp_lt_u32 s0, 0xffffff00", "s_cmp_lt_u32 s0, 0xffffff00"),
        ("s_cmp_eq_u32 s0, 0xffffff00", "s_cmpk_eq_i32 s0, -256"),
    ] {
        let reader = "s_cselect_b32 s0, s0, 0 | v_mov_b32 v0, s0";
        assert_eq!(compile(&target("gfx1100"), &format!("{input} | {reader}"))[0], expected);
    }
}

#[test]
fn renames_a_short_lived_mask_to_vcc() {
    check(
        "gfx90a",
        "v_add_co_u32 v0, s[0:1], v0, v2 | v_addc_co_u32 v1, s[0:1], v1, v3, s[0:1]",
        "v_add_co_u32_e32 v0, vcc, v0, v2 | v_addc_co_u32_e32 v1, vcc, v1, v3, vcc",
    );
}

#[test]
fn of_two_overlapping_masks_only_one_gets_vcc() {
    check(
        "gfx1030",
        "v_cmp_eq_u32 s0, v0, v1 | v_cmp_eq_u32 s1, v0, v2 | v_cndmask_b32 v3, v0, v1, s1
         v_cndmask_b32 v4, v0, v1, s0",
        "v_cmp_eq_u32_e64 s0, v0, v1 | v_cmp_eq_u32_e32 vcc_lo, v0, v2
         v_cndmask_b32_e32 v3, v0, v1, vcc_lo | v_cndmask_b32_e64 v4, v0, v1, s0",
    );
}

#[test]
fn a_mask_keeps_its_name_if_it_must() {
    for rest in [
        "s_cbranch_scc1 1 | s_sleep 1 | 1: | v_cndmask_b32 v3, v0, v1, s[0:1]",
        "v_mov_b32 v3, s1",
        "s_mov_b32 s1, 0 | v_cndmask_b32 v3, v0, v1, s[0:1]",
        "global_load_dword v3, v0, s[0:1]",
        "s_swappc_b64 s[30:31], s[4:5]",
        "v_div_scale_f32 v3, vcc, v0, v0, v1 | v_cndmask_b32 v3, v0, v1, s[0:1] | v_div_fmas_f32 v3, v0, v1, v2",
    ] {
        let first = &compile(&target("gfx90a"), &format!("v_cmp_eq_u32 s[0:1], v0, v1 | {rest}"))[0];
        assert_eq!(first, "v_cmp_eq_u32_e64 s[0:1], v0, v1", "{rest}");
    }
}
