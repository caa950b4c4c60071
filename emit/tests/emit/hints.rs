use wavelift_isa::{Flags, Op, Unit};

use crate::support::*;

#[track_caller]
fn check_hints(name: &str, input: &str, expected: &[(usize, &str)]) {
    let target = target(name);
    let listing = listing(&target, kernel(&target, "k", input));
    let is_hint = |(_, line): &(usize, &str)| line.starts_with("s_clause") || line.starts_with("s_delay_alu");
    assert_eq!(listing.iter().map(String::as_str).enumerate().filter(is_hint).collect::<Vec<_>>(), expected);
}

#[test]
fn a_clause_holds_like_accesses_with_no_wait_between() {
    check_hints(
        "gfx1100",
        "global_load_b32 v1, v0, s[0:1] | global_load_b32 v2, v0, s[2:3] | global_load_b32 v3, v0, s[4:5]
         global_load_b32 v4, v1, s[0:1] | global_store_b32 v0, v0, s[0:1] | global_store_b32 v0, v0, s[2:3]",
        &[(0, "s_clause 2"), (6, "s_clause 1")],
    );
    check_hints("gfx1030", "global_store_dword v0, v0, s[0:1] | global_store_dword v0, v0, s[2:3]", &[]);
}

#[test]
fn one_delay_serves_two_dependences() {
    check_hints(
        "gfx1100",
        "v_xor_b32 v0, v1, v2 | v_xor_b32 v3, v1, v2 | v_xor_b32 v4, v0, v2 | v_xor_b32 v5, v4, v2",
        &[(2, "s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_1)")],
    );
}

#[test]
fn every_delay_names_a_producer_of_its_instruction() {
    let target = target("gfx1201");
    let mut random = fastrand::Rng::with_seed(2);
    let mut checked = 0;
    for _ in 0..40 {
        let mut line = || {
            let [d, a, b] = [(); 3].map(|()| random.u32(0..8));
            match random.u32(0..8) {
                0 => format!("v_sqrt_f32 v{d}, v{a}"),
                1 => format!("ds_load_b32 v{d}, v{a}"),
                2 => format!("s_mov_b32 s{d}, 0 | v_xor_b32 v{d}, s{a}, v{b}"),
                _ => format!("v_add_f32 v{d}, v{a}, v{b}"),
            }
        };
        let input: Vec<String> = (0..30).map(|_| line()).collect();
        let program = parse_listing(&target, &listing(&target, kernel(&target, "k", &input.join("\n"))));
        for (at, delay) in program.iter().enumerate().filter(|(_, halves)| halves[0].op == Op::SDelayAlu) {
            let imm = delay[0].mods.imm as usize;
            for (code, consumer) in [(imm & 15, at + 1), (imm >> 7, at + 1 + (imm >> 4 & 7))] {
                let mut earlier = program[..consumer].iter().rev().filter(|halves| halves[0].op != Op::SDelayAlu);
                let in_pipeline = |halves: &&Vec<wavelift_isa::Inst>| {
                    halves[0].op.unit() == Unit::Valu && halves[0].op.is(Flags::TRANSCENDENTAL) == (code > 4)
                };
                let producer = match code {
                    0 => continue,
                    1..=4 => earlier.filter(in_pipeline).nth(code - 1),
                    5..=7 => earlier.filter(in_pipeline).nth(code - 5),
                    _ => earlier.next().filter(|halves| halves[0].op.unit() == Unit::Salu),
                };
                let written = registers(producer.unwrap().iter().flat_map(|half| &half.defs));
                let read = registers(program[consumer].iter().flat_map(|half| &half.srcs));
                assert!(written.iter().any(|register| read.contains(register)), "{input:#?}");
                checked += 1;
            }
        }
    }
    assert!(checked > 200, "only {checked} delays were declared");
}
