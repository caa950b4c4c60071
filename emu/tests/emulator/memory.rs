//! Buffers, LDS, scratch and atomics.

use wavelift_emu::FaultKind;

use crate::kernel::{Kernel, TARGETS};

const STORE: &str = "s_waitcnt 0\n global_store_b32 v1, v2, s[2:3]";

#[test]
fn a_buffer_access_out_of_range_reads_zero_and_writes_nothing() {
    for target in TARGETS {
        let resource = "s_mov_b64 s[4:5], s[2:3]\n s_mov_b32 s6, 8\n s_mov_b32 s7, 0x31027000\n s_mov_b32 s8, 0";
        let load = format!("{resource}\n buffer_load_b32 v2, v1, s[4:7], s8 offen offset:4\n {STORE}");
        assert_eq!(Kernel::new(target, &load).run(3, &[5, 6, 7]), [6, 0, 0]);
        let store = format!("{resource}\n buffer_store_b32 v0, v1, s[4:7], s8 offen");
        assert_eq!(Kernel::new(target, &store).run(32, &[5, 6, 7]), [0, 1, 7]);
    }
}

#[test]
fn a_half_load_keeps_the_other_half_only_without_sramecc() {
    let text = format!("v_mov_b32 v2, 7\n global_load_d16_hi_i8 v2, v1, s[2:3]\n {STORE}");
    let run = |target| Kernel::new(target, &text).run(1, &[0x80])[0];
    assert_eq!(["gfx1030", "gfx942:sramecc-", "gfx942"].map(run), [0xff80_0007, 0xff80_0007, 0xff80_0000]);
}

#[test]
fn waves_exchange_through_lds_at_a_barrier() {
    for target in TARGETS {
        let barrier = if target == "gfx1201" { "s_barrier_signal -1\n s_barrier_wait -1" } else { "s_barrier" };
        let text = format!(
            "ds_store_b32 v1, v0\n s_waitcnt 0\n {barrier}\n v_xor_b32 v2, 0x1fc, v1\n ds_load_b32 v2, v2\n {STORE}"
        );
        let found = Kernel { lds: 512, ..Kernel::new(target, &text) }.run(128, &[0; 128]);
        assert_eq!(found, (0..128).rev().collect::<Vec<_>>());
    }
}

#[test]
fn a_transposing_load_gives_each_lane_a_column() {
    let elements: Vec<u32> = (0..128).map(|pair| (2 * pair + 1) << 16 | (2 * pair)).collect();
    let first_pair = |lane: u32, columns: u32, rows: u32| {
        let first = lane / columns * columns * rows + lane % columns;
        (first + columns) << 16 | first
    };
    let global = format!("v_lshlrev_b32 v6, 4, v0\n global_load_tr_b128 v[2:5], v6, s[2:3]\n {STORE}");
    let found = Kernel::new("gfx1201", &global).run(32, &elements);
    assert!((0..32).all(|lane| found[lane as usize] == first_pair(lane, 8, 8)), "{found:x?}");
    let local = format!(
        "v_lshlrev_b32 v6, 3, v0\n global_load_dwordx2 v[2:3], v6, s[2:3]\n s_waitcnt 0\n ds_write_b64 v6, v[2:3]
        ds_read_b64_tr_b16 v[2:3], v6\n {STORE}"
    );
    let found = Kernel { lds: 512, ..Kernel::new("gfx950", &local) }.run(64, &elements);
    assert!((0..64).all(|lane| found[lane as usize] == first_pair(lane, 16, 4)), "{found:x?}");
}

#[test]
fn a_wave_that_polls_lets_another_run() {
    let text = "v_mov_b32 v3, 0\n v_readfirstlane_b32 s4, v0\n s_cmp_eq_u32 s4, 0\n s_cbranch_scc1 2
        global_store_b32 v3, v0, s[2:3]
        global_load_b32 v2, v3, s[2:3] glc\n s_waitcnt 0\n v_cmp_eq_u32 vcc_lo, 0, v2\n s_cbranch_vccnz -5";
    assert_eq!(Kernel::new("gfx1100", text).run(33, &[0]), [32]);
}

#[test]
fn atomics_apply_lane_after_lane() {
    let run = |atomic| {
        let text = format!("v_mov_b32 v6, 0\n v_add_nc_u32 v4, 1, v0\n v_mov_b32 v5, v0\n {atomic}\n {STORE} offset:4");
        Kernel { lds: 4, ..Kernel::new("gfx1100", &text) }.run(3, &[1, 0, 0, 0])
    };
    assert_eq!(run("global_atomic_add_u32 v2, v6, v4, s[2:3] glc"), [7, 1, 2, 4]);
    assert_eq!(run("global_atomic_cmpswap_b32 v2, v6, v[4:5], s[2:3] glc"), [3, 1, 1, 2]);
    assert_eq!(run("global_atomic_inc_u32 v2, v6, v4, s[2:3] glc"), [2, 1, 0, 1]);
    assert_eq!(run("ds_store_b32 v6, v6\n ds_cmpstore_rtn_b32 v2, v6, v4, v5"), [1, 0, 1, 2]);
}

#[test]
fn scratch_through_a_resource_needs_the_waves_offset() {
    for target in ["gfx90a", "gfx1030"] {
        let text = "s_add_u32 s0, s0, s6 // cure\n s_addc_u32 s1, s1, 0 // cure\n s_load_dwordx2 s[8:9], s[4:5], 0
            buffer_store_dword v0, off, s[0:3], 0 offset:4\n s_mov_b32 s10, WAVE
            buffer_load_dword v2, off, s[0:3], s10\n v_lshlrev_b32 v1, 2, v0\n s_waitcnt 0
            global_store_dword v1, v2, s[8:9]";
        let text = text.replace("WAVE", if target == "gfx90a" { "256" } else { "128" });
        let kernel = Kernel { scratch: 8, rsrc2: 6 << 1, properties: 0b1001, ..Kernel::bare(target, &text) };
        assert_eq!(kernel.run(128, &[0; 128]), (0..128).collect::<Vec<_>>());
        kernel.needs_cure(FaultKind::Memory);
    }
}

#[test]
fn flat_scratch_needs_its_base_where_the_hardware_does_not_set_it() {
    for (target, set_low) in
        [("gfx90a", "s_mov_b32 flat_scratch_lo, s2"), ("gfx1030", "s_setreg_b32 hwreg(HW_REG_FLAT_SCR_LO), s2")]
    {
        let set_high = set_low.replace("lo,", "hi,").replace("LO", "HI").replace("s2", "s3");
        let text = format!(
            "s_add_u32 s2, s2, s4 // cure\n s_addc_u32 s3, s3, 0 // cure\n {set_low}\n {set_high}
            s_mov_b64 s[6:7], src_private_base\n v_mov_b32 v4, 4\n v_mov_b32 v5, s7\n flat_store_dword v[4:5], v0
            s_load_dwordx2 s[2:3], s[0:1], 0\n scratch_load_dword v2, v4, off\n v_lshlrev_b32 v1, 2, v0\n {STORE}"
        );
        let kernel = Kernel { scratch: 8, rsrc2: 4 << 1, properties: 0b10_1000, ..Kernel::bare(target, &text) };
        assert_eq!(kernel.run(128, &[0; 128]), (0..128).collect::<Vec<_>>());
        kernel.needs_cure(FaultKind::Memory);
    }
}

#[test]
fn a_dynamic_stack_adds_to_the_fixed_size() {
    let kernel = Kernel { scratch: 4, ..Kernel::new("gfx1100", "scratch_store_b32 off, v0, off offset:4000") };
    kernel.fault(FaultKind::Memory);
    Kernel { properties: kernel.properties | 1 << 11, ..kernel }.run(32, &[]);
}
