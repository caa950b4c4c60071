//! Each hazard is reported without its cure, and not with it.

use wavelift_emu::FaultKind;

use crate::kernel::{Kernel, SETTLE};

fn kernel(target: &str, text: &str) -> Kernel {
    Kernel { lds: 256, ..Kernel::new(target, &format!("v_mov_b32 v2, 0\n {SETTLE}\n {text}")) }
}

#[test]
fn cdna_needs_exactly_the_documented_wait_states() {
    const DPP: &str = "v_mov_b32_dpp v4, v3 row_shr:1";
    const MFMA: &str = "v_mfma_f32_16x16x16_f16 v[8:11], v[4:5], v[6:7], v[12:15]";
    const BIG_MFMA: &str = "v_mfma_f32_32x32x8_f16 v[16:31], v[4:5], v[6:7], v[32:47]";
    const SMALL_MFMA: &str = "v_mfma_f32_4x4x4_16b_f16 v[8:11], v[4:5], v[6:7], v[8:11]";
    let rules = [
        ("v_mov_b32 v3, s2\n s_nop 1\n v_readfirstlane_b32 s2, v3", "global_load_dword v4, v1, s[2:3]", [5, 5, 5]),
        ("v_readfirstlane_b32 s4, v2", "v_readlane_b32 s5, v0, s4", [4, 4, 4]),
        ("v_cmp_eq_u32 vcc, v0, v0", "v_div_fmas_f32 v3, v0, v0, v0", [4, 4, 4]),
        ("v_cmp_eq_u32 vcc, v0, v0", "v_cndmask_b32 v3, v0, v0, vcc", [0, 2, 2]),
        ("v_cmpx_eq_u32 vcc, v0, v0", DPP, [5, 5, 5]),
        ("v_cmpx_eq_u32 vcc, v0, v0", MFMA, [4, 4, 4]),
        ("v_cmpx_eq_u32 vcc, v0, v0", "v_readlane_b32 s4, v0, 0", [0, 4, 4]),
        ("v_mov_b32 v3, 0", DPP, [2, 2, 2]),
        ("v_mov_b32 v4, 0", MFMA, [2, 2, 2]),
        ("v_mov_b32 v3, 0", "v_readfirstlane_b32 s4, v3", [0, 1, 1]),
        ("v_rcp_f32 v3, v0", "v_mov_b32 v4, v3", [0, 1, 1]),
        ("v_mov_b32_sdwa v3, v0 dst_sel:WORD_1", "v_mov_b32 v4, v3", [0, 1, 1]),
        ("v_dot4_u32_u8 v3, v0, v0, v0", "v_mov_b32 v4, v3", [3, 3, 3]),
        ("v_dot4_u32_u8 v3, v0, v0, v0", "v_dot4_u32_u8 v3, v0, v0, v3", [0, 0, 0]),
        ("global_store_dwordx4 v2, v[4:7], s[2:3]", "v_mov_b32 v5, 0", [1, 2, 2]),
        ("s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 2), 0", "s_getreg_b32 s4, hwreg(HW_REG_MODE, 0, 2)", [2, 2, 2]),
        (SMALL_MFMA, "v_mov_b32 v3, v8", [5, 5, 5]),
        (MFMA, "v_mov_b32 v3, v8", [11, 7, 8]),
        (BIG_MFMA, "v_mov_b32 v3, v16", [19, 11, 12]),
        (MFMA, "v_mfma_f32_16x16x16_f16 v[20:23], v[4:5], v[6:7], v[10:13]", [8, 5, 6]),
        (MFMA, "v_mfma_f32_16x16x16_f16 v[8:11], v[4:5], v[6:7], v[8:11]", [0, 0, 0]),
        (SMALL_MFMA, SMALL_MFMA, [0, 2, 2]),
        (MFMA, "v_mov_b32 v12, 0", [7, 3, 3]),
        (BIG_MFMA, "v_mov_b32 v32, 0", [15, 7, 7]),
    ];
    for (first, second, counts) in rules {
        for (target, count) in ["gfx90a", "gfx942", "gfx950"].into_iter().zip(counts) {
            let spaced = |count| kernel(target, &format!("{first}\n {}{second}", "s_nop 0\n".repeat(count)));
            spaced(count).run(32, &[0; 32]);
            if count > 0 {
                spaced(count - 1).fault(FaultKind::Hazard);
            }
        }
    }
}

#[test]
fn wait_states_are_counted_on_the_path_taken() {
    let text = |skipped| format!("v_mov_b32 v3, 0\n s_branch {skipped}\n s_nop 0\n v_mov_b32_dpp v4, v3 row_shr:1");
    kernel("gfx90a", &text(0)).run(32, &[]);
    kernel("gfx90a", &text(1)).fault(FaultKind::Hazard);
}

#[test]
fn each_workaround_is_needed() {
    const WMMA: &str = "v_wmma_f32_16x16x16_f16 v[8:15], v[16:23], v[16:23], v[8:15]";
    for (target, first, cure, second) in [
        ("gfx90a", "s_mov_b32 vcc_lo, 0", "s_mov_b64 vcc, vcc", "s_cbranch_vccz 0"),
        ("gfx942", "s_mov_b32 m0, 0", "s_nop 0", "global_load_lds_dword v1, s[2:3]"),
        ("gfx942", "s_load_dword s4, s[2:3], 0", "s_nop 0", "s_load_dword s2, s[2:3], 4"),
        ("gfx942", "global_load_dword v2, v2, s[2:3]", "s_nop 0", "global_load_dword v3, v1, s[2:3]"),
        ("gfx942", "global_load_dword v3, v1, s[2:3]", "s_nop 0", "global_store_dword v1, v0, s[2:3]"),
        ("gfx950", "v_mov_b32 v3, 0\n s_nop 0", "s_nop 0", "v_permlane32_swap_b32 v3, v4"),
        ("gfx1030", "global_atomic_fmax v1, v0, s[2:3]", "s_nop 2", "s_denorm_mode 0"),
        ("gfx1100", "v_rcp_f32 v3, v0", "s_waitcnt_depctr 0xfff", "v_mov_b32 v4, v3"),
        ("gfx1100", "v_rcp_f32 v3, v0\n v_nop\n v_nop\n v_nop\n v_nop\n v_nop", "v_nop", "v_mov_b32 v4, v3"),
        ("gfx1100", WMMA, "v_nop", "v_wmma_f32_16x16x16_f16 v[24:31], v[8:15], v[16:23], v[24:31]"),
        ("gfx1100", "v_cmpx_eq_u32 v0, v0\n v_nop", "v_mov_b32 v3, v3", "v_permlane16_b32 v3, v0, 0, 0"),
        ("gfx1100", "v_nop", "s_nop 0", "s_sendmsg 3"),
        (
            "gfx1100 wave64",
            "v_cndmask_b32 v3, 0, 1, s[4:5]\n s_mov_b32 s5, 0",
            "s_waitcnt_depctr 0xfffe",
            "s_mov_b32 s6, s5",
        ),
        (
            "gfx1100 wave64",
            "v_mov_b32 v3, 0\n s_mov_b64 exec, 1\n v_mov_b32 v4, 0",
            "s_waitcnt_depctr 0xfff",
            "v_or_b32 v5, v3, v4",
        ),
        ("gfx1201", "v_mov_b32 v3, s5\n s_mov_b32 s4, 0", "s_wait_alu 0xfffe", "v_mov_b32 v3, s4"),
        ("gfx1201", "v_mov_b32 v3, s4\n v_readfirstlane_b32 s4, v0", "s_wait_alu 0xf1ff", "v_mov_b32 v3, s4"),
        ("gfx1201", "v_mov_b32 v3, vcc_lo\n v_cmp_eq_u32 vcc_lo, v0, v0", "s_wait_alu 0xfffd", "v_mov_b32 v3, vcc_lo"),
    ] {
        kernel(target, &format!("{first}\n {cure} // cure\n {second}")).needs_cure(FaultKind::Hazard);
    }
}

#[test]
fn a_return_address_needs_no_wait() {
    let call = "s_getpc_b64 s[6:7]\n s_add_u32 s6, s6, 12\n s_addc_u32 s7, s7, 0\n s_swappc_b64 s[4:5], s[6:7]";
    kernel("gfx1201", &format!("v_mov_b32 v3, s4\n {call}\n s_mov_b32 s8, s4")).run(32, &[0; 2]);
}

#[test]
fn a_hazard_belongs_to_its_targets() {
    kernel("gfx942:xnack-", "s_load_dword s4, s[2:3], 0\n s_load_dword s2, s[2:3], 4").run(32, &[0; 2]);
    kernel("gfx1201", "v_rcp_f32 v3, v0\n v_mov_b32 v4, v3").run(32, &[]);
    kernel("gfx1100", "v_rcp_f16 v3.l, v3.l\n v_rcp_f16 v3.h, v3.h").run(32, &[]);
    let overlapping = "v_mad_u64_u32 v[4:5], null, v5, v0, 0";
    kernel("gfx1030", overlapping).run(32, &[]);
    kernel("gfx1100", overlapping).fault(FaultKind::Hazard);
}
