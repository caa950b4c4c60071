use wavelift_isa::{Encoding, Features, Flags, Generation, Inst, Op, PairedCounts, Target, Unit, WaitCounts};

use crate::support::*;

#[test]
fn waits_only_for_the_load_that_is_needed() {
    check_added(
        "gfx1100",
        "global_load_b32 v1, v0, s[0:1] | ds_load_b32 v2, v0 | global_store_b32 v0, v0, s[0:1]
         v_xor_b32 v8, v8, v8 | global_load_b32 v3, v0, s[0:1]
         + s_waitcnt vmcnt(1) | v_xor_b32 v4, v1, v1 | s_sleep 1
         + s_waitcnt vmcnt(0) lgkmcnt(0) | v_xor_b32 v4, v2, v3",
    );
}

#[test]
fn one_wait_serves_the_next_few_instructions_unless_it_would_delay_a_load() {
    let loads = "global_load_b32 v1, v0, s[0:1] | global_load_b32 v2, v0, s[2:3]";
    check_added("gfx1100", &format!("{loads} | + s_waitcnt vmcnt(0) | v_not_b32 v3, v1 | v_not_b32 v4, v2"));
    check_added(
        "gfx1100",
        &format!("{loads} | + s_waitcnt vmcnt(1) | ds_load_b32 v3, v1 | + s_waitcnt vmcnt(0) | v_not_b32 v4, v2"),
    );
}

#[test]
fn stores_count_as_loads_on_cdna() {
    check_added(
        "gfx942:xnack-",
        "global_load_dword v1, v0, s[0:1] | global_store_dword v0, v0, s[0:1]
         + s_waitcnt vmcnt(1) | v_mov_b32 v2, v1",
    );
}

#[test]
fn a_scalar_load_spoils_the_order_of_a_shared_counter() {
    let text = |wait| {
        format!("ds_load_b32 v1, v0 | ds_load_b32 v2, v0 | s_load_b32 s4, s[0:1], 0 | + {wait} | v_not_b32 v3, v1")
    };
    check_added("gfx1100", &text("s_waitcnt lgkmcnt(0)"));
    check_added("gfx1201", &text("s_wait_dscnt 1"));
}

#[test]
fn a_store_of_system_scope_waits_for_earlier_accesses_on_rdna4() {
    let earlier = "global_load_b32 v1, v0, s[0:1] | global_store_b32 v0, v0, s[2:3] | s_sleep 1";
    let store = "global_store_b32 v0, v0, s[4:5] scope:SCOPE";
    check_added("gfx1201", &format!("{earlier} | + s_wait_loadcnt 0 | + s_wait_storecnt 0 | {store}_SYS"));
    check_added("gfx1201", &format!("{earlier} | {store}_DEV"));
}

#[test]
fn a_flat_load_drains_both_counters() {
    check_added(
        "gfx1201",
        "flat_load_b32 v2, v[0:1] | flat_load_b32 v3, v[0:1] | + s_wait_loadcnt_dscnt 0 | v_not_b32 v4, v2",
    );
}

#[test]
fn waits_before_overwriting_a_result() {
    check_added("gfx1100", "global_load_b32 v1, v0, s[0:1] | + s_waitcnt vmcnt(0) | v_mov_b32 v1, 0");
    check_added("gfx1100", "global_load_b32 v1, v0, s[0:1] | global_load_b32 v1, v0, s[2:3]");
    check_added("gfx1201", "global_load_b32 v1, v0, s[0:1] | + s_wait_loadcnt 0 | global_load_b32 v1, v0, s[2:3]");
}

#[test]
fn a_count_stays_within_its_field() {
    let later = "ds_write_b32 v0, v0 |".repeat(20);
    check_added("gfx90a", &format!("ds_read_b32 v1, v0 | {later} + s_waitcnt lgkmcnt(14) | v_mov_b32 v2, v1"));
}

#[test]
fn follows_a_load_around_a_loop() {
    check_added(
        "gfx1100",
        "1: | + s_waitcnt vmcnt(1) | v_not_b32 v3, v1
         global_load_b32 v1, v0, s[0:1] | global_load_b32 v2, v0, s[2:3] | s_cbranch_scc1 1",
    );
}

#[test]
fn waits_before_a_loop_for_what_only_its_first_trip_needs() {
    check_added(
        "gfx1100",
        "s_load_b32 s4, s[0:1], 0 | global_load_b32 v1, v0, s[0:1] | + s_waitcnt vmcnt(0) lgkmcnt(0)
         1: | v_xor_b32 v2, s4, v1 | s_cbranch_scc1 1",
    );
}

#[test]
fn a_fence_waits_only_for_what_is_in_flight() {
    let fence = "wait VECTOR_LOAD VECTOR_STORE LDS";
    check_added("gfx1100", &format!("{fence} | s_barrier"));
    check_added(
        "gfx1100",
        &format!("global_store_b32 v0, v0, s[0:1] | {fence} | + s_waitcnt_vscnt null, 0 | s_barrier"),
    );
    check_added("gfx1100", "ds_store_b32 v0, v0 | + s_waitcnt lgkmcnt(0) | s_barrier");
    check_added("gfx1100", "global_load_b32 v1, v0, s[0:1] | s_barrier | + s_waitcnt vmcnt(0) | buffer_gl0_inv");
}

#[test]
fn a_fence_waits_for_an_invalidation_only_if_other_waves_may_rely_on_it() {
    check_added("gfx1201", "global_inv scope:SCOPE_SE | wait VECTOR_LOAD | s_barrier_signal -1");
    check_added("gfx1201", "global_inv scope:SCOPE_DEV | wait VECTOR_LOAD | + s_wait_loadcnt 0 | s_barrier_signal -1");
}

#[test]
fn an_lds_read_waits_for_a_load_to_lds_that_may_overlap() {
    let target = target("gfx950");
    for (loaded, read, waits) in [(0, 0, true), (1, 0, true), (0, 1, true), (1, 1, true), (1, 2, false)] {
        let mut function = kernel(&target, "k", "global_load_lds_dword v0, s[0:1] | ds_read_b32 v1, v0");
        (function.blocks[0].insts[0].alias_set, function.blocks[0].insts[1].alias_set) = (loaded, read);
        assert_eq!(listing(&target, function)[1] == "s_waitcnt vmcnt(0)", waits, "{loaded} then {read}");
    }
}

#[test]
fn a_called_function_waits_on_entry_and_before_it_returns() {
    let target = target("gfx1030");
    assert_eq!(
        listing(&target, function(&target, "f", "global_load_dword v0, v0, s[0:1] | s_setpc_b64 s[30:31]")),
        [
            "s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)",
            "global_load_dword v0, v0, s[0:1]",
            "s_waitcnt vmcnt(0)",
            "s_setpc_b64 s[30:31]"
        ]
    );
}

/// An access in flight, with the counters that have yet to see it complete.
struct Access {
    results: Vec<usize>,
    counters: Vec<usize>,
    ordered: bool,
}

const VM: usize = 0;
const LGKM: usize = 1;
const KM: usize = 2;

fn limits(target: &Target, wait: &Inst) -> Vec<(usize, usize)> {
    let (classic, paired) = (WaitCounts::unpack(target, wait.mods.imm), PairedCounts::unpack(wait.mods.imm));
    let limits = match wait.op {
        Op::SWaitcnt => vec![(VM, classic.vm), (LGKM, classic.lgkm)],
        Op::SWaitLoadcntDscnt => vec![(VM, paired.vector), (LGKM, paired.lds)],
        Op::SWaitLoadcnt => vec![(VM, wait.mods.imm as u8)],
        Op::SWaitDscnt => vec![(LGKM, wait.mods.imm as u8)],
        Op::SWaitKmcnt => vec![(KM, wait.mods.imm as u8)],
        _ => vec![],
    };
    limits.into_iter().map(|(counter, limit)| (counter, limit.into())).collect()
}

/// Follows one random path with memory as slow as the waits allow, and tells whether it touches a result too early.
fn uses_too_early(target: &Target, program: &[Vec<Inst>], random: &mut fastrand::Rng) -> bool {
    let (mut in_flight, mut at) = (Vec::<Access>::new(), 0);
    for _ in 0..200 {
        let inst = program[at][0];
        for (counter, limit) in limits(target, &inst) {
            let ordered = in_flight.iter_mut().rev().filter(|access| access.counters.contains(&counter));
            for access in ordered.filter(|access| access.ordered || limit == 0).skip(limit) {
                access.counters.retain(|&other| other != counter);
            }
        }
        let in_order = inst.op.info().encoding == Encoding::Global && target.generation != Generation::Rdna4;
        let read = registers(program[at].iter().flat_map(|half| &half.srcs));
        let written = registers(program[at].iter().flat_map(|half| &half.defs));
        in_flight.retain(|access| !access.counters.is_empty());
        if in_flight.iter().any(|access| {
            let may_overwrite = in_order && access.ordered && access.counters == [VM];
            access.results.iter().any(|result| read.contains(result) || written.contains(result) && !may_overwrite)
        }) {
            return true;
        }
        let is_flat = inst.op.info().encoding == Encoding::Flat;
        let counters = match inst.op.unit() {
            Unit::Vmem if is_flat => vec![VM, LGKM],
            Unit::Vmem if inst.op.is(Flags::LOAD) || !target.supports(Features::STORE_COUNTER) => vec![VM],
            Unit::Smem if target.supports(Features::SPLIT_COUNTERS) => vec![KM],
            Unit::Smem | Unit::Lds => vec![LGKM],
            _ => vec![],
        };
        in_flight.push(Access { results: written, counters, ordered: inst.op.unit() != Unit::Smem && !is_flat });
        at = match inst.op {
            Op::SEndpgm => break,
            op if op == Op::SBranch || op.is(Flags::BRANCH) && random.bool() => inst.mods.imm as usize,
            _ => at + 1,
        };
    }
    false
}

#[test]
fn no_path_uses_a_result_too_early() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut caught = 0;
    for round in 0..120 {
        let target = target(TARGETS[round % TARGETS.len()]);
        let mut text = String::new();
        for _ in 0..6 {
            for _ in 0..random.u32(0..8) {
                let [d, a] = [(); 2].map(|()| random.u32(2..12));
                text += &match random.u32(0..16) {
                    0..5 => format!("global_load_b32 v{d}, v0, s[0:1] |"),
                    5 => format!("global_store_b32 v0, v{a}, s[0:1] |"),
                    6..9 => format!("ds_load_b32 v{d}, v{a} |"),
                    9 => format!("s_load_b32 s{d}, s[0:1], 0 |"),
                    10 if d < 4 => format!("flat_load_b32 v{a}, v[0:1] |"),
                    _ => format!("v_add_f32 v{d}, s{d}, v{a} |"),
                };
            }
            text +=
                &format!("{} {} | next: |", ["s_cbranch_scc1", "s_branch"][random.usize(0..5) / 4], random.u32(0..7));
        }
        let mut program = parse_listing(&target, &compile(&target, &format!("{text} s_sleep 1")));
        program.push(vec![Inst::new(Op::SEndpgm, &[], &[])]);
        assert!(!(0..10).any(|_| uses_too_early(&target, &program, &mut random)), "{target}: {text}");
        let waits = program.iter_mut().filter(|halves| !limits(&target, &halves[0]).is_empty());
        waits.for_each(|halves| halves[0].op = Op::SNop);
        caught += usize::from(uses_too_early(&target, &program, &mut random));
    }
    assert!(caught > 60, "without their waits, only {caught} programs fail the check");
}
