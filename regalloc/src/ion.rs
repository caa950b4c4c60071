//! Asks regalloc2's Ion allocator for the registers of the long 32-bit webs.
//!
//! Ion knows 64 registers in a class, so the file is dealt out into banks: with `n` banks, register `r` is in bank
//! `r % n`. Each bank is given to Ion as one straight run of instructions that only start and end ranges. Elements of
//! tuples are fixed to their registers. The other operands accept any place, so Ion never splits them; a web that it
//! sends to the stack gets no proposal.
//!
//! Ion takes several times as long over a web as the rest of allocation does, so it sees only the long ones. The short
//! ones come and go within a few instructions, where taking the lowest free register is as good.

use regalloc2::{
    Algorithm, Block, Ctx, Function, Inst, InstRange, MachineEnv, Operand, PReg, PRegSet, RegClass, RegallocOptions,
    VReg,
};

use crate::NONE;
use crate::busy::RegSet;
use crate::place::Item;
use crate::webs::Webs;

/// The fewest cells that a web must span for Ion to place it.
const LONG: u32 = 128;
const BANK_SIZE: u32 = 64;
/// The one class in which all 64 registers can be named.
const CLASS: RegClass = RegClass::Float;

/// A run of cells that needs a register.
#[derive(Clone, Copy)]
struct Interval {
    /// The register of a tuple's element; [`NONE`] for a web that has yet to get one.
    fixed: u32,
    /// Its index among the 32-bit webs.
    single: u32,
    bank: u32,
    vreg: u32,
}

/// One bank's share of the function.
#[derive(Default)]
struct Bank {
    operands: Vec<Operand>,
    /// Where each instruction's operands start, then their number.
    starts: Vec<u32>,
    /// Each 32-bit web, with the instruction and the operand that define it.
    singles: Vec<(u32, u32, u32)>,
    vregs: u32,
    free: i32,
    /// Whether the last instruction has started a range, and so can end no more.
    has_defs: bool,
}

#[derive(Default)]
pub(crate) struct Ion {
    /// A register or [`NONE`] for each 32-bit web.
    pub proposals: Vec<u32>,
    context: Ctx,
    banks: [Bank; 4],
    intervals: Vec<Interval>,
    /// The ranges of the tuples: a register above a first cell, and the end.
    taken: Vec<(u64, u32)>,
    /// A cell, whether the interval starts rather than ends there, and the interval, packed to sort in that order.
    events: Vec<u64>,
}

impl Ion {
    /// Proposes registers below `count` for `singles`, around the webs that are `placed`.
    pub fn propose(&mut self, webs: &Webs, placed: &[(u32, u32)], singles: &[Item], count: u32, reserved: RegSet) {
        crate::refill(&mut self.proposals, singles.len(), NONE);
        let long = || singles.iter().zip(0..).filter(|(item, _)| item.end - item.start >= LONG);
        if long().next().is_none() {
            return;
        }
        self.intervals.clear();
        self.events.clear();
        self.add_tuples(webs, placed);
        for (item, index) in long() {
            self.add(item.start, item.end, NONE, index);
        }
        self.events.sort_unstable();

        let bank_count = count.div_ceil(BANK_SIZE).max(1);
        let registers = |bank: u32| (bank..count).step_by(bank_count as usize).filter(|&it| !reserved.contains(it));
        for (bank, id) in self.banks.iter_mut().zip(0..bank_count) {
            bank.reset(registers(id).count());
        }
        self.deal(bank_count);
        for (bank, id) in self.banks.iter_mut().zip(0..bank_count).filter(|(bank, _)| !bank.singles.is_empty()) {
            let mut preferred = [PRegSet::empty(); 3];
            registers(id).for_each(|it| preferred[CLASS as usize].add(PReg::new((it / bank_count) as usize, CLASS)));
            let env = MachineEnv {
                preferred_regs_by_class: preferred,
                non_preferred_regs_by_class: [PRegSet::empty(); 3],
                scratch_by_class: [None; 3],
                fixed_stack_slots: Vec::new(),
            };
            // An empty instruction returns.
            bank.starts.extend([bank.operands.len() as u32; 2]);
            let options = RegallocOptions { verbose_log: false, validate_ssa: false, algorithm: Algorithm::Ion };
            let Ok(output) = regalloc2::run_with_ctx(bank, &env, &options, &mut self.context) else { continue };
            for &(single, inst, operand) in &bank.singles {
                if let Some(register) = output.inst_allocs(Inst::new(inst as usize))[operand as usize].as_reg() {
                    self.proposals[single as usize] = register.hw_enc() as u32 * bank_count + id;
                }
            }
        }
    }

    /// Adds the cells in which each register holds tuples, closing the gaps that no long web could use.
    fn add_tuples(&mut self, webs: &Webs, placed: &[(u32, u32)]) {
        let mut taken = std::mem::take(&mut self.taken);
        taken.clear();
        for &(first, base) in placed {
            for (node, register) in webs.elements(first).zip(base..) {
                taken.extend(
                    webs.ranges(node).map(|cells| (u64::from(register) << 32 | u64::from(cells.start), cells.end)),
                );
            }
        }
        taken.sort_unstable_by_key(|&(key, _)| key);
        for run in taken.chunk_by(|&(a, end), &(b, _)| a >> 32 == b >> 32 && (b as u32) < end + LONG) {
            self.add(run[0].0 as u32, run[run.len() - 1].1, (run[0].0 >> 32) as u32, NONE);
        }
        self.taken = taken;
    }

    fn add(&mut self, start: u32, end: u32, fixed: u32, single: u32) {
        let id = self.intervals.len() as u64;
        self.intervals.push(Interval { fixed, single, bank: 0, vreg: 0 });
        self.events.extend([u64::from(start) << 32 | 1 << 31 | id, u64::from(end) << 32 | id]);
    }

    /// Writes each bank's instructions. A 32-bit web goes to the bank that has the most room when it starts.
    fn deal(&mut self, bank_count: u32) {
        for &event in &self.events {
            let interval = &mut self.intervals[(event & ((1 << 31) - 1)) as usize];
            let fixed = (interval.fixed != NONE).then(|| PReg::new((interval.fixed / bank_count) as usize, CLASS));
            if event & 1 << 31 == 0 {
                self.banks[interval.bank as usize].end(interval.vreg, fixed);
                continue;
            }
            interval.bank = match fixed {
                Some(_) => interval.fixed % bank_count,
                None => (0..bank_count).max_by_key(|&bank| self.banks[bank as usize].free).unwrap_or(0),
            };
            interval.vreg = self.banks[interval.bank as usize].start(fixed, interval.single);
        }
    }
}

impl Bank {
    fn reset(&mut self, registers: usize) {
        self.operands.clear();
        self.singles.clear();
        crate::refill(&mut self.starts, 1, 0);
        (self.vregs, self.free, self.has_defs) = (0, registers as i32, false);
    }

    fn start(&mut self, fixed: Option<PReg>, single: u32) -> u32 {
        let vreg = VReg::new(self.vregs as usize, CLASS);
        if fixed.is_none() {
            let inst = self.starts.len() - 1;
            self.singles.push((single, inst as u32, self.operands.len() as u32 - self.starts[inst]));
        }
        self.operands.push(fixed.map_or(Operand::any_def(vreg), |register| Operand::reg_fixed_def(vreg, register)));
        (self.vregs, self.free, self.has_defs) = (self.vregs + 1, self.free - 1, true);
        self.vregs - 1
    }

    fn end(&mut self, vreg: u32, fixed: Option<PReg>) {
        if std::mem::take(&mut self.has_defs) {
            self.starts.push(self.operands.len() as u32);
        }
        let vreg = VReg::new(vreg as usize, CLASS);
        self.operands.push(fixed.map_or(Operand::any_use(vreg), |register| Operand::reg_fixed_use(vreg, register)));
        self.free += 1;
    }
}

impl Function for Bank {
    fn num_insts(&self) -> usize {
        self.starts.len() - 1
    }

    fn num_blocks(&self) -> usize {
        1
    }

    fn entry_block(&self) -> Block {
        Block::new(0)
    }

    fn block_insns(&self, _: Block) -> InstRange {
        InstRange::new(Inst::new(0), Inst::new(self.num_insts()))
    }

    fn block_succs(&self, _: Block) -> &[Block] {
        &[]
    }

    fn block_preds(&self, _: Block) -> &[Block] {
        &[]
    }

    fn block_params(&self, _: Block) -> &[VReg] {
        &[]
    }

    fn is_ret(&self, inst: Inst) -> bool {
        inst.index() + 1 == self.num_insts()
    }

    fn is_branch(&self, _: Inst) -> bool {
        false
    }

    fn branch_blockparams(&self, _: Block, _: Inst, _: usize) -> &[VReg] {
        &[]
    }

    fn inst_operands(&self, inst: Inst) -> &[Operand] {
        &self.operands[self.starts[inst.index()] as usize..self.starts[inst.index() + 1] as usize]
    }

    fn inst_clobbers(&self, _: Inst) -> PRegSet {
        PRegSet::empty()
    }

    fn num_vregs(&self) -> usize {
        self.vregs as usize
    }

    fn spillslot_size(&self, _: RegClass) -> usize {
        1
    }
}
