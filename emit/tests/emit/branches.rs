use wavelift_emit::Format;
use wavelift_isa::Op;

use crate::support::*;

#[test]
fn falls_through_and_inverts() {
    check(
        "gfx1030",
        "s_cmp_eq_u32 s0, 0 | s_cbranch_scc1 1 | s_branch 2
         1: | v_mov_b32 v0, 1 | s_branch 2
         2: | v_mov_b32 v1, 2",
        "s_cmp_eq_u32 s0, 0 | s_cbranch_scc0 L0 | v_mov_b32_e32 v0, 1 | L0: | v_mov_b32_e32 v1, 2",
    );
}

#[test]
fn threads_empty_blocks() {
    check(
        "gfx1030",
        "s_branch 1
         1: | v_mov_b32 v0, 1 | s_cmp_eq_u32 s0, 0 | s_cbranch_scc1 3 | s_branch 2
         2: | s_branch 1
         3: | s_branch 4
         4: | v_mov_b32 v1, 2",
        "L0: | v_mov_b32_e32 v0, 1 | s_cmp_eq_u32 s0, 0 | s_cbranch_scc0 L0 | v_mov_b32_e32 v1, 2",
    );
}

#[test]
fn keeps_an_empty_endless_loop() {
    check("gfx1030", "s_branch 1 | 1: | s_branch 2 | 2: | s_branch 1 | 3:", "L0: | s_branch L0");
}

#[test]
fn ends_the_wave_instead_of_branching_to_its_end() {
    check(
        "gfx1030",
        "s_cmp_eq_u32 s0, 0 | s_cbranch_scc1 2 | s_branch 1
         1: | v_mov_b32 v0, 1 | s_branch 3
         2: | v_mov_b32 v0, 2 | s_branch 3
         3: | s_or_b32 exec_lo, exec_lo, s1",
        "s_cmp_eq_u32 s0, 0 | s_cbranch_scc1 L0 | v_mov_b32_e32 v0, 1 | s_endpgm | L0: | v_mov_b32_e32 v0, 2",
    );
}

fn keeps_the_skip_over(body: &str) -> bool {
    let text = format!(
        "s_and_saveexec_b32 s0, s1 | s_cbranch_execz 2 | s_branch 1
         1: | {body} | s_branch 2
         2: | s_or_b32 exec_lo, exec_lo, s0 | v_add_nc_u32 v0, s2, v0"
    );
    compile(&target("gfx1030"), &text).iter().any(|line| line.starts_with("s_cbranch_execz"))
}

#[test]
fn drops_a_skip_only_over_what_is_short_and_harmless() {
    for harmless in ["v_mov_b32 v0, 1", "s_mov_b32 s3, 1 | v_mov_b32 v0, s3", "global_load_dword v0, v1, s[4:5]"] {
        assert!(!keeps_the_skip_over(harmless), "{harmless}");
    }
    for needs_skip in [
        "s_mov_b32 s2, 1",
        "v_cmp_eq_u32 s2, v0, v1",
        "s_mov_b32 exec_lo, s3",
        "s_load_dword s3, s[4:5], 0 | v_mov_b32 v0, s3",
        "v_writelane_b32 v0, s3, 0",
        "s_denorm_mode 3",
        "ds_read_b32 v0, v1 | v_add_f32 v0, v0, v0",
        &"v_add_f32 v0, v0, v0 |".repeat(20),
    ] {
        assert!(keeps_the_skip_over(needs_skip), "{needs_skip}");
    }
}

#[test]
fn keeps_scalar_code_that_only_the_next_trip_reads() {
    check_added("gfx1030", "0: | v_mov_b32 v0, s1 | s_mov_b32 s1, s2 | s_add_u32 s2, s2, 1 | s_cbranch_scc0 1");
}

#[test]
fn a_comparison_that_only_narrows_exec_writes_it() {
    let fuses = |between: &str, after: &str| {
        let text = format!(
            "v_cmp_lt_u32 s0, v0, v1 | {between} | s_and_saveexec_b32 s1, s0 | v_mov_b32 v2, 0
             s_or_b32 exec_lo, exec_lo, s1 | {after}"
        );
        compile(&target("gfx1030"), &text).contains(&"v_cmpx_lt_u32_e32 v0, v1".into())
    };
    assert!(fuses("", "") && fuses("v_mov_b32 v3, v0", ""));
    for between in ["v_mov_b32 v0, 0", "v_mov_b32 v3, s0", "s_mov_b32 exec_lo, -1", "s_denorm_mode 0"] {
        assert!(!fuses(between, ""), "{between}");
    }
    assert!(!fuses("", "v_mov_b32 v3, 0"), "the saved exec is needed");
}

#[test]
fn refreshes_vccz_after_a_write_of_half() {
    check_added("gfx942", "0: | s_mov_b32 vcc_lo, s0 | + s_mov_b64 vcc, vcc | s_cbranch_vccz 1");
    check_added("gfx942", "0: | s_mov_b64 vcc, s[0:1] | s_cbranch_vccz 1");
}

#[test]
fn a_long_jump_lands_on_its_label() {
    for name in TARGETS {
        let target = target(name);
        let mut function = kernel(
            &target,
            "k",
            "1: | s_cmp_eq_u32 s0, 0 | s_cbranch_scc1 3 | s_branch 2
             2: | s_sleep 1 | s_cmp_eq_u32 s0, 1 | s_cbranch_scc1 1 | s_branch 3
             3: | s_sleep 2",
        );
        let sleep = function.blocks[2].insts[0];
        function.blocks[2].insts.splice(0..0, std::iter::repeat_n(sleep, 33_000));
        let file = emit(&target, &module(vec![function]), Format::CodeObject).unwrap().bytes;
        let (_, code) = crate::files::symbol(&file, "k");
        let (mut at, mut program_counter, mut destinations) = (0, 0, Vec::new());
        while at < code.len() {
            let decoded = wavelift_isa::decode(&target, &code[at..]).unwrap();
            at += decoded.size as usize;
            let operand = || decoded.inst.srcs[1].value(wavelift_isa::Data::I32).unwrap() as u32;
            match decoded.inst.op {
                Op::SGetpcB64 => program_counter = at as u64,
                Op::SAddU32 => program_counter += u64::from(operand()),
                Op::SAddcU32 => program_counter = program_counter.wrapping_add(u64::from(operand()) << 32),
                Op::SSetpcB64 => destinations.push(program_counter as usize),
                _ => {}
            }
        }
        assert_eq!(destinations, [code.len() - 8, 0], "{name}");
    }
}
