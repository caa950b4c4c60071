//! What allocation adds to small functions.

use wavelift_isa::machine::{Block, Function, Kernel, Phi};
use wavelift_isa::{Flags, Inst, Op, Operand, Reg, RegFile, Target, VReg};
use wavelift_regalloc::{Allocator, Error, Limits};

/// A kernel of three blocks, the second of which is a loop.
fn kernel_with_loop(max_vgprs: u32) -> Function {
    let mut function = Function { kernel: Some(Kernel::default()), max_vgprs, ..Function::default() };
    function.blocks = vec![Block::default(); 3];
    for (from, to) in [(0, 1), (1, 1), (1, 2)] {
        function.blocks[from].wave.succs.push(to as u32);
        function.blocks[to].wave.preds.push(from as u32);
    }
    for (block, first) in function.blocks.iter_mut().zip([Op::Entry, Op::LanesBegin, Op::LanesBegin]) {
        block.lane = block.wave.clone();
        block.insts.push(Inst::new(first, &[], &[]));
    }
    function.blocks[1].loop_depth = 1;
    function
}

fn define(function: &mut Function, block: usize, op: Op, width: usize, srcs: &[Operand]) -> (Vec<VReg>, Operand) {
    let regs: Vec<_> = (0..width).map(|_| function.new_vreg(true)).collect();
    let def = function.tuple(&regs, true);
    function.blocks[block].insts.push(Inst::new(op, &[def], srcs));
    (regs, def)
}

fn store(function: &mut Function, block: usize, data: Operand) {
    function.blocks[block].insts.push(Inst::new(Op::GlobalStoreB128, &[], &[Operand::None, data]));
}

fn allocate(function: &mut Function, target: &str) -> Result<(), Error> {
    for (block, last) in function.blocks.iter_mut().zip([Op::SBranch, Op::SCbranchScc1, Op::SEndpgm]) {
        block.insts.extend([Op::LanesEnd, last].map(|op| Inst::new(op, &[], &[])));
    }
    Allocator::default().run(function, &target.parse::<Target>().unwrap(), &Limits::default())
}

fn accumulate(tiles: usize) -> Function {
    let mut function = kernel_with_loop(512);
    let (_, factor) = define(&mut function, 1, Op::GlobalLoadB64, 2, &[]);
    for _ in 0..tiles {
        let carried: Vec<_> = (0..16).map(|_| function.new_vreg(true)).collect();
        let addend = function.tuple(&carried, true);
        let (sums, _) = define(&mut function, 1, Op::VMfmaF3232x32x8F16, 16, &[factor, factor, addend]);
        for (def, sum) in carried.into_iter().zip(sums) {
            let inputs = [Operand::constant32(0), Operand::Virt(sum)].into();
            function.blocks[1].phis.push(Phi { def, inputs });
            let (_, scaled) = define(&mut function, 2, Op::VAddF32, 1, &[Operand::Virt(sum)]);
            store(&mut function, 2, scaled);
        }
    }
    function
}

#[test]
fn accumulators_stay_in_place() {
    let mut function = accumulate(8);
    allocate(&mut function, "gfx942").unwrap();
    assert_eq!(function.blocks[1].insts.len(), 1 + 8 + 1);
    assert_eq!((function.usage.vgprs, function.usage.agprs), (8 * 16 + 2, 0));
}

#[test]
fn accumulators_overflow_into_agprs() {
    let mut function = accumulate(24);
    allocate(&mut function, "gfx942").unwrap();
    let body = &function.blocks[1].insts;
    assert_eq!(body.len(), 1 + 24 + 1);
    assert!(
        body.iter().any(|inst| matches!(inst.defs[0], Operand::Reg { first, .. } if first.file() == RegFile::Agpr))
    );
    assert_eq!(function.frame.size, 0);
}

#[test]
fn spill_code_stays_out_of_the_loop() {
    let mut function = kernel_with_loop(32);
    let values: Vec<_> = (0..60).map(|_| define(&mut function, 0, Op::GlobalLoadB32, 1, &[]).1).collect();
    values[..20].iter().for_each(|&value| store(&mut function, 1, value));
    values.iter().for_each(|&value| store(&mut function, 2, value));
    allocate(&mut function, "gfx1100").unwrap();
    assert!(function.frame.size > 0);
    assert_eq!(function.blocks[1].insts.len(), 20 + 1);
}

#[test]
fn constants_are_made_again_instead_of_spilled() {
    let mut function = kernel_with_loop(16);
    let values: Vec<_> =
        (0..60).map(|it| define(&mut function, 0, Op::Copy, 1, &[Operand::Literal(99 + it)]).1).collect();
    values.iter().for_each(|&value| store(&mut function, 2, value));
    allocate(&mut function, "gfx1100").unwrap();
    assert_eq!(function.frame.size, 0);
    assert_eq!(function.blocks.iter().flat_map(|it| &it.insts).filter(|inst| inst.op == Op::VMovB32).count(), 60);
}

#[test]
fn scratch_is_set_up_when_a_spill_needs_it() {
    let mut function = kernel_with_loop(16);
    let inputs = &mut function.kernel.as_mut().unwrap().inputs;
    (inputs.kernarg_ptr, inputs.user_sgprs, inputs.workgroup_id) = (true, 2, [true, false, false]);
    let values: Vec<_> = (0..20).map(|_| define(&mut function, 0, Op::GlobalLoadB32, 1, &[]).1).collect();
    values.iter().for_each(|&value| store(&mut function, 2, value));
    allocate(&mut function, "gfx90a").unwrap();
    let inputs = function.kernel.unwrap().inputs;
    assert_eq!((inputs.flat_scratch_init, inputs.user_sgprs), (true, 4));
    let s = |index| Operand::reg(Reg::sgpr(index), 1);
    let prologue = [
        Inst::new(Op::SAddU32, &[s(102)], &[s(2), s(5)]),
        Inst::new(Op::SAddcU32, &[s(103)], &[s(3), Operand::constant32(0)]),
        Inst::new(Op::SMovB32, &[s(2)], &[s(4)]),
    ];
    assert_eq!(function.blocks[0].insts[..3], prologue);
    assert!(function.blocks[2].insts.iter().any(|inst| inst.op.is(Flags::LOAD)));
}

#[test]
fn an_operand_wider_than_the_budget_is_refused() {
    let mut function = accumulate(1);
    function.max_vgprs = 12;
    assert!(matches!(allocate(&mut function, "gfx942"), Err(Error::TooFewRegisters { limit: 12, .. })));
}
