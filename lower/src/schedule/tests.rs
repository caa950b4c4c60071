use wavelift_isa::machine::{Block, Function, Kernel, vregs};
use wavelift_isa::{Access, Flags, Inst, ModeNeed, Op, Operand, Target};

use super::Scheduler;

/// One block, in which each instruction's `loc` is its place in the source.
struct Straight(Function);

impl Straight {
    fn new() -> Straight {
        let kernel = Kernel { max_workgroup_size: 256, ..Kernel::default() };
        let block = Block { insts: vec![Inst::new(Op::Entry, &[], &[])], ..Block::default() };
        Straight(Function { kernel: Some(kernel), max_vgprs: 256, blocks: vec![block], ..Function::default() })
    }

    fn effect(&mut self, op: Op, srcs: &[Operand]) -> &mut Inst {
        let insts = &mut self.0.blocks[0].insts;
        insts.push(Inst { loc: insts.len() as u32, ..Inst::new(op, &[], srcs) });
        insts.last_mut().unwrap()
    }

    fn value_with(&mut self, op: Op, srcs: &[Operand], edit: impl FnOnce(&mut Inst)) -> Operand {
        let def = Operand::Virt(self.0.new_vreg(true));
        let inst = self.effect(op, srcs);
        inst.defs[0] = def;
        edit(inst);
        def
    }

    fn value(&mut self, op: Op, srcs: &[Operand]) -> Operand {
        self.value_with(op, srcs, |_| ())
    }

    fn schedule(mut self) -> Vec<Inst> {
        self.effect(Op::SEndpgm, &[]);
        Scheduler::default().run(&mut self.0, &"gfx1100".parse::<Target>().unwrap());
        self.0.blocks.remove(0).insts
    }
}

fn peak(insts: &[Inst]) -> usize {
    let mut live = std::collections::HashSet::new();
    let counts = insts.iter().rev().map(|inst| {
        live.remove(&inst.defs[0]);
        live.extend(inst.srcs.into_iter().filter(|src| src.is_vector()));
        live.len()
    });
    counts.max().unwrap()
}

fn leading_loads(insts: &[Inst]) -> usize {
    insts.iter().take_while(|inst| inst.op != Op::VAddF32).filter(|inst| inst.op.is(Flags::LOAD)).count()
}

fn copy_loop(load_set: u16, store_set: u16) -> Vec<Inst> {
    let mut code = Straight::new();
    let [from, to] = [(); 2].map(|()| code.value(Op::VMovB32, &[]));
    for index in 0..8 {
        let loaded =
            code.value_with(Op::GlobalLoadB32, &[from], |it| (it.alias_set, it.mods.imm) = (load_set, 4 * index));
        let sum = code.value(Op::VAddF32, &[loaded, loaded]);
        code.effect(Op::GlobalStoreB32, &[to, sum]).alias_set = store_set;
    }
    code.schedule()
}

#[test]
fn loads_pass_only_the_stores_that_cannot_overlap_them() {
    assert_eq!(leading_loads(&copy_loop(1, 2)), 8);
    assert_eq!(leading_loads(&copy_loop(1, 1)), 1);
    assert_eq!(leading_loads(&copy_loop(1, 0)), 1);
}

#[test]
fn chains_are_interleaved() {
    let mut code = Straight::new();
    for _ in 0..5 {
        let first = code.value(Op::VMovB32, &[]);
        let last = (0..10).fold(first, |value, _| code.value(Op::VAddF32, &[value, value]));
        code.effect(Op::GlobalStoreB32, &[Operand::None, last]);
    }
    let insts = code.schedule();
    let dependent = insts.windows(2).filter(|pair| pair[1].op == Op::VAddF32 && pair[1].srcs[0] == pair[0].defs[0]);
    assert_eq!(dependent.count(), 0);
}

#[test]
fn loads_that_all_come_first_are_spread_out_to_keep_occupancy() {
    let mut code = Straight::new();
    let loaded: Vec<_> = (0..600).map(|_| code.value(Op::GlobalLoadB32, &[])).collect();
    let sum = loaded.into_iter().reduce(|sum, term| code.value(Op::VAddF32, &[sum, term])).unwrap();
    code.effect(Op::GlobalStoreB32, &[Operand::None, sum]);
    let insts = code.schedule();
    assert!(peak(&insts) <= 96, "{}", peak(&insts));
    assert!(leading_loads(&insts) >= 64);
}

#[test]
fn four_divisions_share_two_mode_switches() {
    let need = |value| ModeNeed { fixed: ModeNeed::DENORM_F32, value, dynamic: 0 };
    let mut code = Straight::new();
    code.0.mode = ModeNeed { fixed: u8::MAX, ..need(0) };
    for _ in 0..4 {
        let mut value = code.value(Op::GlobalLoadB32, &[]);
        for denormals in [0, 0, 0x30, 0x30, 0x30, 0x30, 0, 0] {
            value = code.value_with(Op::VFmaF32, &[value], |inst| inst.mode = need(denormals));
        }
        code.effect(Op::DsStoreB32, &[Operand::None, value]);
    }
    let modes: Vec<_> = code.schedule().iter().map(|inst| inst.mode).filter(|mode| mode.fixed != 0).collect();
    assert_eq!(modes.windows(2).filter(|pair| pair[0] != pair[1]).count(), 2);
}

/// Whether the two must keep their order, judged without the scheduler's shortcuts.
fn depends(earlier: &Inst, later: &Inst) -> bool {
    let is_memory = |inst: &Inst| inst.op.is(Flags::LOAD | Flags::STORE) && inst.access != Access::INVARIANT;
    let is_fence = |inst: &Inst| inst.op == Op::SBarrier || inst.access == Access::ORDERED;
    let both = [earlier, later];
    let is_apart = earlier.op.space() != later.op.space()
        || earlier.alias_set * later.alias_set == 2
        || earlier.srcs[0] == later.srcs[0] && earlier.mods.imm.abs_diff(later.mods.imm) >= 4;
    both.iter().any(|inst| matches!(inst.op, Op::ScheduleBarrier | Op::Entry | Op::SEndpgm))
        || later.srcs.iter().any(|src| !vregs(src, &[]).is_empty() && *src == earlier.defs[0])
        || both.iter().any(|inst| is_fence(inst)) && both.iter().all(|inst| is_fence(inst) || is_memory(inst))
        || both.iter().all(|inst| is_memory(inst)) && both.iter().any(|inst| inst.op.is(Flags::STORE)) && !is_apart
}

#[test]
fn random_blocks_keep_their_dependences() {
    for seed in 0..24 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut code = Straight::new();
        let mut values: Vec<_> = (0..2).map(|_| code.value(Op::VMovB32, &[])).collect();
        let reach = [4, 40, 400][seed as usize % 3];
        for _ in 0..700 {
            let [a, b] = [(); 2].map(|()| values[rng.usize(values.len().saturating_sub(reach)..values.len())]);
            let (base, set, offset) = (values[rng.usize(..2)], rng.u16(..3), 2 * rng.i32(0..64));
            let place = |inst: &mut Inst| (inst.alias_set, inst.mods.imm) = (set, offset);
            match rng.u32(..300) {
                0 => drop(code.effect(Op::ScheduleBarrier, &[])),
                1 => drop(code.effect(Op::SBarrier, &[])),
                2 => code.effect(Op::GlobalStoreB32, &[base, a]).access = Access::ORDERED,
                3..20 => values.push(code.value_with(Op::GlobalLoadB32, &[a], |it| it.access = Access::INVARIANT)),
                20..90 => {
                    values.push(code.value_with([Op::GlobalLoadB32, Op::DsLoadB32][rng.usize(..2)], &[base], place))
                }
                90..130 => place(code.effect([Op::GlobalStoreB32, Op::DsStoreB32][rng.usize(..2)], &[base, a])),
                kind => values.push(code.value_with(Op::VAddF32, &[a, b], |inst| {
                    inst.glued = kind % 8 == 0;
                    inst.mode = ModeNeed { fixed: 3, value: (kind % 3) as u8, dynamic: 0 };
                })),
            }
        }
        let count = code.0.blocks[0].insts.len() as u32 + 1;
        let insts = code.schedule();
        let mut places: Vec<_> = insts.iter().map(|inst| inst.loc).collect();
        places.sort_unstable();
        assert!(places.into_iter().eq(0..count), "seed {seed}");
        for (index, inst) in insts.iter().enumerate() {
            assert!(!inst.glued || insts[index - 1].loc + 1 == inst.loc, "seed {seed}");
            for passed in insts[index..].iter().filter(|other| other.loc < inst.loc) {
                assert!(!depends(passed, inst), "seed {seed}: {inst:?} passed {passed:?}");
            }
        }
    }
}
