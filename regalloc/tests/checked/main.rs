//! Allocates random functions and checks them symbolically, and checks what a few small ones cost.

mod cost;
mod execute;
mod generate;

use std::ops::Range;

use wavelift_isa::machine::Usage;
use wavelift_isa::{Inst, Op, Target};
use wavelift_regalloc::{Allocator, Limits};

use crate::execute::{check_operands, execute};
use crate::generate::{Shape, generate};

const TARGETS: [&str; 6] = ["gfx1100", "gfx90a", "gfx942", "gfx950", "gfx1030", "gfx1201"];
const SMALL: Shape =
    Shape { statements: 12, pool: 12, max_width: 4, depth: 2, calls: false, is_kernel: true, objects: 0 };
const FEW: Limits = Limits { sgprs: Some(16), vgprs: Some(16) };

/// Returns the highest usage seen. One allocator serves all seeds, so that stale state shows.
fn check(seeds: Range<u64>, shape: Shape, limits: Limits) -> Usage {
    let mut allocator = Allocator::default();
    let mut most = Usage::default();
    for seed in seeds {
        let target: Target = TARGETS[seed as usize % TARGETS.len()].parse().unwrap();
        let (original, trace) = generate(seed, shape, &target);
        let mut allocated = original.clone();
        allocator.run(&mut allocated, &target, &limits).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        println!("seed {seed}: {:?}", allocated.usage);
        check_operands(&allocated, &target);

        let blocks = original.blocks.iter().zip(0..);
        let insts = blocks.flat_map(|(block, loc)| block.insts.iter().map(move |&inst| Inst { loc, ..inst }));
        let calls: Vec<_> = insts.filter(|inst| inst.op == Op::Call).collect();
        let entry = &original.blocks[0].insts[0];
        let [wanted, found] = [&original, &allocated].map(|it| execute(it, entry, &trace, &calls, &target));
        assert_eq!(wanted.len(), found.len(), "seed {seed}");
        for (index, (wanted, found)) in wanted.iter().zip(&found).enumerate() {
            assert!(
                wanted.is_none() || wanted == found,
                "seed {seed}, read {index}: {found:x?} for {wanted:x?}\n{}\n{}",
                original.display(&target),
                allocated.display(&target)
            );
        }
        let usage = allocated.usage;
        most = Usage {
            sgprs: most.sgprs.max(usage.sgprs),
            vgprs: most.vgprs.max(usage.vgprs),
            agprs: most.agprs.max(usage.agprs),
            spilled_sgprs: most.spilled_sgprs.max(usage.spilled_sgprs),
            spilled_vgprs: most.spilled_vgprs.max(usage.spilled_vgprs),
        };
    }
    most
}

#[test]
fn ample_registers_need_no_spills() {
    let most = check(0..240, SMALL, Limits::default());
    assert_eq!((most.spilled_sgprs, most.spilled_vgprs, most.agprs), (0, 0, 0));
}

#[test]
fn wide_tuples_in_deep_control_flow() {
    check(0..60, Shape { pool: 48, max_width: 16, depth: 3, ..SMALL }, Limits::default());
}

#[test]
fn few_registers_spill() {
    let most = check(0..180, Shape { pool: 20, ..SMALL }, FEW);
    assert!(most.spilled_sgprs > 0 && most.spilled_vgprs > 0 && most.agprs > 0);
    assert!(most.sgprs <= 20 && most.vgprs <= 24, "{most:?}");
}

#[test]
fn a_limit_gives_way_to_wide_operands() {
    check(0..36, Shape { pool: 32, max_width: 16, ..SMALL }, FEW);
}

#[test]
fn callers_and_callees_keep_the_convention() {
    for (is_kernel, calls) in [(true, true), (false, true), (false, false)] {
        check(0..48, Shape { calls, is_kernel, ..SMALL }, Limits::default());
        check(0..36, Shape { calls, is_kernel, pool: 40, objects: 100, ..SMALL }, FEW);
    }
}

#[test]
fn spills_beyond_the_reach_of_an_offset() {
    check(0..12, Shape { objects: 9000, pool: 40, ..SMALL }, FEW);
    check(0..6, Shape { is_kernel: false, calls: true, pool: 1200, depth: 1, ..SMALL }, FEW);
}

#[test]
fn thousands_of_live_values() {
    let most = check(0..3, Shape { pool: 3000, statements: 30, depth: 1, ..SMALL }, Limits::default());
    assert!(most.spilled_sgprs > 2000 && most.spilled_vgprs > 2000);
}
