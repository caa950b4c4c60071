//! A function as one list of instructions and labels, which is how the passes here see it.

use wavelift_isa::machine::Function;
use wavelift_isa::{Errata, Form, Inst, Op, Operand, Reg, Target};

use crate::Error;
use crate::scalars::Scalars;
use crate::slot::{Distance, Kind, Slot};

/// The bits of `s_set_gpr_idx_on` for the first source and for the result.
const INDEX_SOURCE: i32 = 1;
const INDEX_RESULT: i32 = 8;

#[derive(Default)]
pub(crate) struct Code {
    pub slots: Vec<Slot>,
    /// The slot of each label, in ascending order.
    pub labels: Vec<u32>,
    /// The slot of each branch, in ascending order.
    pub branches: Vec<u32>,
    /// The scalar registers that are live at each label.
    pub live: Vec<Scalars>,
    /// All the kinds that occur, and perhaps some that no longer do.
    pub kinds: Kind,
    pub has_loops: bool,
    pub is_kernel: bool,
}

impl Code {
    pub fn load(&mut self, function: &Function, target: &Target) -> Result<(), Error> {
        let internal = |message| Err(Error::Internal { function: function.name.clone(), message });
        let length = function.blocks.iter().map(|block| block.insts.len() + 1).sum();
        self.slots.clear();
        self.slots.reserve(length);
        self.labels.clear();
        self.branches.clear();
        (self.kinds, self.has_loops, self.is_kernel) = (Kind::empty(), false, function.kernel.is_some());
        for (number, block) in function.blocks.iter().enumerate() {
            self.labels.push(self.slots.len() as u32);
            self.slots.push(Slot::new_label(number));
            for inst in &block.insts {
                match inst.op {
                    Op::ScheduleBarrier => {}
                    Op::SymbolAddress => self.push_symbol_address(inst, target),
                    Op::SymbolValue => {
                        let symbol = inst.srcs[0].value(wavelift_isa::Data::U32).unwrap_or(0) as i32;
                        // Any literal that no shorter encoding can hold.
                        let moved = Inst {
                            loc: inst.loc,
                            ..Inst::new(Op::SMovB32, &inst.defs, &[Operand::Literal(0x1234_5678)])
                        };
                        self.push(
                            Slot { distance: Distance::Absolute, ..Slot::new(&moved.with_imm(symbol), target) },
                            target,
                        );
                    }
                    Op::IndexedRead | Op::IndexedWrite => self.push_indexed_move(inst, target),
                    op if op != Op::Wait && !target.has(op) => {
                        return internal(format!("{} has no `{}`", target.name, op.info().mnemonic));
                    }
                    _ => self.push(Slot::new(inst, target), target),
                }
            }
        }
        if let Some(&at) = self.branches.iter().find(|&&at| self.slots[at as usize].label() >= self.labels.len()) {
            return internal(format!("a branch leads to the missing block {}", self.slots[at as usize].label()));
        }
        if !self.slots.last().is_some_and(|last| last.is(Kind::NO_FALL_THROUGH)) {
            return internal("the last block has no end".into());
        }
        Ok(())
    }

    #[inline]
    fn push(&mut self, slot: Slot, target: &Target) {
        if slot.is(Kind::BRANCH) {
            if slot.scalar_reads.intersects(Scalars::VCC) && target.has_erratum(Errata::STALE_VCCZ) {
                self.refresh_vccz(target);
            }
            self.has_loops |= slot.label() < self.labels.len();
            self.branches.push(self.slots.len() as u32);
        }
        self.kinds |= slot.kind;
        self.slots.push(slot);
    }

    /// Only a write of all of VCC updates the flag that a branch tests.
    fn refresh_vccz(&mut self, target: &Target) {
        let mut block = self.slots.iter().rev().take_while(|slot| !slot.is(Kind::LABEL));
        let writer = block.find(|slot| slot.scalar_writes.intersects(Scalars::VCC));
        if !writer.is_some_and(|writer| writer.inst.defs.contains(&target.vcc())) {
            self.slots.push(Slot::new(&Inst::new(Op::SMovB64, &[target.vcc()], &[target.vcc()]), target));
        }
    }

    fn push_symbol_address(&mut self, inst: &Inst, target: &Target) {
        let Operand::Reg { first, .. } = inst.defs[0] else { unreachable!("registers are allocated") };
        let symbol = Operand::Literal(inst.srcs[0].value(wavelift_isa::Data::U32).unwrap_or(0) as u32);
        let offsets = [(symbol, Distance::LowToSymbol), (symbol, Distance::HighToSymbol)];
        for mut slot in pc_relative(first, offsets, target) {
            slot.inst.loc = inst.loc;
            if slot.distance != Distance::None {
                slot.inst.mods.imm = inst.mods.imm;
            }
            self.push(slot, target);
        }
    }

    /// The move goes on naming the whole array, so that waits and hazards cover whichever register it reaches.
    fn push_indexed_move(&mut self, inst: &Inst, target: &Target) {
        let (writes, index) = (inst.op == Op::IndexedWrite, inst.srcs[1]);
        let relative = if writes { Op::VMovreldB32 } else { Op::VMovrelsB32 };
        let (setup, op, finish) = if target.has(relative) {
            (Inst::new(Op::SMovB32, &[Operand::reg(Reg::M0, 1)], &[index]), relative, None)
        } else {
            let indexed_operand = if writes { INDEX_RESULT } else { INDEX_SOURCE };
            let on = Inst::new(Op::SSetGprIdxOn, &[], &[index]).with_imm(indexed_operand);
            (on, Op::VMovB32, Some(Inst::new(Op::SSetGprIdxOff, &[], &[])))
        };
        self.push(Slot::new(&Inst { loc: inst.loc, ..setup }, target), target);
        let mut moved = Inst { old: inst.old, loc: inst.loc, ..Inst::new(op, &inst.defs, &inst.srcs[..1]) };
        moved.mods.form = Form::Short;
        let mut slot = Slot::new(&moved, target);
        slot.kind |= Kind::EFFECT | Kind::INDEXED;
        self.push(slot, target);
        if let Some(finish) = finish {
            self.push(Slot::new(&Inst { loc: inst.loc, ..finish }, target), target);
        }
    }

    /// Closes the gaps that removed slots leave, and numbers the labels in their order again.
    pub fn compact(&mut self) {
        self.slots.retain(|slot| !slot.is(Kind::REMOVED));
        let mut numbers = vec![0; self.labels.len()];
        let live = std::mem::take(&mut self.live);
        self.labels.clear();
        self.branches.clear();
        for (at, slot) in self.slots.iter_mut().enumerate() {
            if slot.is(Kind::LABEL) {
                self.live.push(live.get(slot.label()).copied().unwrap_or(!Scalars::NONE));
                numbers[slot.label()] = self.labels.len();
                slot.set_label(self.labels.len());
                self.labels.push(at as u32);
            } else if slot.is(Kind::BRANCH) {
                self.branches.push(at as u32);
            }
        }
        for &at in &self.branches {
            let branch = &mut self.slots[at as usize];
            branch.set_label(numbers[branch.label()]);
        }
    }
}

/// Sets the pair from `first` to the program counter plus a distance, given by its low and its high half.
pub(crate) fn pc_relative(first: Reg, halves: [(Operand, Distance); 2], target: &Target) -> impl Iterator<Item = Slot> {
    let (low, high) = (Operand::reg(first, 1), Operand::reg(first.offset(1), 1));
    let slot = |op, result, sources: &[Operand], distance| Slot {
        distance,
        ..Slot::new(&Inst::new(op, &[result], sources), target)
    };
    let extend = target.has_erratum(Errata::ZERO_EXTENDED_PC);
    [
        Some(slot(Op::SGetpcB64, Operand::reg(first, 2), &[], Distance::None)),
        extend.then(|| slot(Op::SSextI32I16, high, &[high], Distance::None)),
        Some(slot(Op::SAddU32, low, &[low, halves[0].0], halves[0].1)),
        Some(slot(Op::SAddcU32, high, &[high, halves[1].0], halves[1].1)),
    ]
    .into_iter()
    .flatten()
}
