use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use wavelift_isa::{Flags, Inst, Op, Operand, Reg};

use crate::support::*;

#[test]
fn pairs_across_what_lies_between() {
    check(
        "gfx1100",
        "v_add_nc_u32 v0, v4, v5 | v_xor_b32 v8, v8, v9 | v_mul_f32 v1, v5, v6",
        "v_xor_b32_e32 v8, v8, v9 | v_dual_mul_f32 v1, v5, v6 :: v_dual_add_nc_u32 v0, v4, v5",
    );
}

#[test]
fn exchanges_sources_to_avoid_a_bank() {
    check(
        "gfx1100",
        "v_add_f32 v0, v4, v5 | v_sub_f32 v1, v8, v9",
        "v_dual_add_f32 v0, v4, v5 :: v_dual_subrev_f32 v1, v9, v8",
    );
}

#[test]
fn errata_keep_apart_what_the_encoding_would_allow() {
    let same_parity = "v_mov_b32 v0, v4 | v_mov_b32 v1, v6";
    check_added("gfx1100", same_parity);
    check("gfx1201", same_parity, "v_dual_mov_b32 v0, v4 :: v_dual_mov_b32 v1, v6");
    let overwrites_source = "v_lshlrev_b32 v1, 2, v0 | v_mov_b32 v0, s0";
    check_added("gfx1201", overwrites_source);
    check("gfx1100", overwrites_source, "v_dual_mov_b32 v0, s0 :: v_dual_lshlrev_b32 v1, 2, v0");
}

#[test]
fn leaves_apart_what_cannot_issue_together() {
    for text in [
        "v_add_f32 v0, v4, v5 | v_add_f32 v1, v0, v6",
        "v_add_f32 v0, v4, v5 | v_add_f32 v2, v5, v6",
        "v_and_b32 v0, v4, v5 | v_and_b32 v1, v5, v6",
        "v_mov_b32 v0, 0x100 | v_mov_b32 v1, 0x200",
        "v_cndmask_b32 v0, s0, v4, vcc_lo | v_mov_b32 v1, s1",
        "v_add_f32 v0, v4, v5 | s_denorm_mode 3 | v_add_f32 v1, v5, v6",
        "v_mov_b32 v0, 0 | s_mov_b32 exec_lo, s0 | v_mov_b32 v1, 0",
    ] {
        check_added("gfx1100", text);
    }
    check_added("gfx1100 wave64", "v_mov_b32 v0, 0 | v_mov_b32 v1, 0");
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

/// A hash of how the value of each VGPR came about, the same for all the spellings of one operation.
fn provenance(program: &[Vec<Inst>]) -> Vec<u64> {
    let mut values: Vec<u64> = (0..Reg::COUNT).map(hash).collect();
    for halves in program {
        let before = values.clone();
        for inst in halves {
            let value = |operand| registers([&operand]).first().map_or(hash(operand), |&register| before[register]);
            let [a, b, c, _] = inst.srcs.map(value);
            let (op, [a, b, c]) = match inst.op {
                Op::VFmacF32 => (Op::VFmaF32, [a, b, value(inst.defs[0])]),
                Op::VFmaakF32 | Op::VFmamkF32 => (Op::VFmaF32, [a, b, c]),
                op => (op, [a, b, c]),
            };
            let (op, a, b) = op.swapped().map_or((op, a, b), |swapped| (op, a, b).min((swapped, b, a)));
            let exec = if op.is(Flags::READS_EXEC) { value(Operand::reg(Reg::EXEC, 1)) } else { 0 };
            for (place, register) in registers(&inst.defs).into_iter().enumerate() {
                values[register] = hash((op, a, b, c, exec, place));
            }
        }
    }
    values.split_off(Reg::vgpr(0).0.into())
}

#[test]
fn shrinking_and_pairing_keep_the_dataflow() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut pairs = 0;
    for round in 0..100 {
        let target = target(["gfx1100", "gfx1201"][round % 2]);
        let mut line = || {
            let [d, a, b, c] = [(); 4].map(|()| random.u32(0..10));
            let [s, t] = [(); 2].map(|()| random.u32(0..3));
            match random.u32(0..14) {
                0 | 1 => format!("v_mov_b32 v{d}, v{a}"),
                2 => format!("v_sub_f32 v{d}, v{a}, v{b}"),
                3 => format!("v_mul_f32 v{d}, v{a}, s{s}"),
                4 | 5 => format!("v_fma_f32 v{d}, v{a}, v{b}, v{d}"),
                6 => format!("v_fma_f32 v{d}, v{a}, 0x4120000{t}, v{c}"),
                7 => format!("v_add_nc_u32 v{d}, v{a}, v{b}"),
                8 => format!("v_cmp_lt_u32 s{s}, v{a}, v{b}"),
                9 => format!("v_cndmask_b32 v{d}, v{a}, v{b}, s{s}"),
                10 => format!("v_add_co_ci_u32 v{d}, s{s}, v{a}, v{b}, s{t}"),
                11 => format!("s_xor_b32 s{s}, s{s}, s{t}"),
                12 => format!("ds_load_b64 v[{d}:{}], v{a}", d + 1),
                _ if c == 0 => format!("s_mov_b32 exec_lo, s{s}"),
                _ => format!("v_xor_b32 v{d}, v{a}, v{b}"),
            }
        };
        let input: Vec<String> = (0..40).map(|_| line()).collect();
        let output = parse_listing(&target, &compile(&target, &input.join("\n")));
        pairs += output.iter().filter(|halves| halves.len() == 2).count();
        assert!(provenance(&output) == provenance(&parse_listing(&target, &input)), "{input:#?}");
    }
    assert!(pairs > 300, "only {pairs} pairs were formed");
}

#[test]
fn filling_wait_states_keeps_the_dataflow() {
    let (target, mut random) = (target("gfx942"), fastrand::Rng::with_seed(4));
    for _ in 0..60 {
        let mut line = || {
            let [d, a, b] = [(); 3].map(|()| random.u32(0..10));
            let [s, t] = [(); 2].map(|()| ["s[0:1]", "s[2:3]", "s[4:5]"][random.usize(0..3)]);
            match random.u32(0..6) {
                0 => format!("v_cmp_lt_u32 {s}, v{a}, v{b} | v_cndmask_b32 v{d}, v{a}, v{b}, {s}"),
                1 => format!("v_addc_co_u32 v{d}, {s}, v{a}, v{b}, {t}"),
                2 => format!("v_rcp_f32 v{a}, v{b} | v_sub_f32 v{d}, v{a}, v{b}"),
                3 => format!("s_xor_b64 {s}, {s}, {t}"),
                _ => format!("v_fma_f32 v{d}, v{a}, v{b}, v{d}"),
            }
        };
        let text = (0..30).map(|_| line()).collect::<Vec<_>>().join("\n");
        let input: Vec<_> = lines(&text).map(|line| vec![instruction(&target, line)]).collect();
        assert!(provenance(&parse_listing(&target, &compile(&target, &text))) == provenance(&input), "{text}");
    }
}
