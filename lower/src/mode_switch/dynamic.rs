//! What `dynamic` stands for at each instruction.
//!
//! For denormals it is MODE as the function found it. For rounding it changes at each [`Op::SetRounding`] and after a
//! call that may run one, so it is a value in SSA form. Setting it costs nothing until an instruction needs it, and
//! wherever it is a constant, dynamic needs become fixed ones.

use wavelift_isa::machine::{Function, Phi};
use wavelift_isa::{Data, HardwareRegister, Inst, ModeNeed, Op, Operand};

use super::bits::{Bits, DENORMAL, ROUNDING};

/// Rounding to nearest, with denormals.
const KERNEL_DEFAULT: Bits = Bits { fixed: u8::MAX, value: DENORMAL, dynamic: 0 };

/// A call has a non-zero immediate if the callee may set the rounding mode.
pub(super) fn changes_rounding(inst: &Inst) -> bool {
    inst.op == Op::SetRounding || inst.op == Op::Call && inst.mods.imm != 0
}

pub(super) fn mode_register(offset: u8, size: u8) -> i32 {
    HardwareRegister { id: HardwareRegister::MODE, offset, size }.pack()
}

pub(super) struct Dynamic {
    /// The register for MODE on entry to a called function, and whether anything reads it.
    saved: Operand,
    is_saved: bool,
    entry: Bits,
    /// What holds the rounding fields, in its low four bits: at the start of each block, and now.
    at_start: Vec<Operand>,
    rounding: Operand,
    /// The registers for the rounding fields after each call that may set them, last first.
    after_calls: Vec<Operand>,
}

impl Dynamic {
    pub fn entry_state(func: &Function) -> Bits {
        let declared = Bits::from(func.mode);
        let dynamic = if func.kernel.is_some() { declared.meet(KERNEL_DEFAULT).fixed } else { u8::MAX };
        Bits { dynamic, ..declared }
    }

    /// Adds the phis, and fixes every dynamic need whose value is known.
    pub fn resolve(func: &mut Function, heads_changing_loop: impl Fn(usize) -> bool) -> Dynamic {
        let saved = Operand::Virt(func.new_vreg(false));
        let entry = Dynamic::entry_state(func);
        let (initial, known) = if func.kernel.is_some() { (Operand::ZERO, KERNEL_DEFAULT) } else { (saved, entry) };
        let mut this =
            Dynamic { saved, is_saved: false, entry, at_start: Vec::new(), rounding: initial, after_calls: Vec::new() };
        let (mut at_end, mut joins) = (Vec::<Operand>::new(), Vec::new());
        for index in 0..func.blocks.len() {
            let preds = &func.blocks[index].wave.preds;
            let mut arrivals = preds.iter().filter_map(|&pred| at_end.get(pred as usize).copied());
            let mut rounding = arrivals.next().unwrap_or(initial);
            if heads_changing_loop(index) || arrivals.any(|other| other != rounding) {
                let def = func.new_vreg(false);
                joins.push((index, def));
                rounding = Operand::Virt(def);
            }
            this.at_start.push(rounding);
            for position in 0..func.blocks[index].insts.len() {
                let inst = &mut func.blocks[index].insts[position];
                let known = constant(rounding).over(known.only(if rounding == saved { u8::MAX } else { DENORMAL }));
                let Bits { fixed, value, dynamic } = Bits::from(inst.mode).settled_by(known);
                inst.mode = ModeNeed { fixed, value, dynamic };
                if inst.op == Op::SetRounding {
                    rounding = inst.srcs[0];
                } else if changes_rounding(inst) {
                    rounding = Operand::Virt(func.new_vreg(false));
                    this.after_calls.push(rounding);
                }
            }
            at_end.push(rounding);
        }
        for (index, def) in joins {
            let block = &mut func.blocks[index];
            let phi = Phi { def, inputs: block.wave.preds.iter().map(|&pred| at_end[pred as usize]).collect() };
            this.is_saved |= phi.inputs.contains(&saved);
            block.phis.push(phi);
        }
        this.after_calls.reverse();
        this
    }

    pub fn enter(&mut self, block: usize) {
        self.rounding = self.at_start[block];
    }

    /// The rounding fields, if they are constant here.
    pub fn constant(&self) -> Bits {
        constant(self.rounding)
    }

    /// Adds to a state that its constant bits are the dynamic ones, where they are.
    pub fn recognize(&self, state: Bits) -> Bits {
        Bits { dynamic: state.dynamic | state.meet(self.constant()).fixed, ..state }
    }

    pub fn rounding(&mut self) -> Operand {
        self.is_saved |= self.rounding == self.saved;
        self.rounding
    }

    /// The register with MODE as it was on entry, and the state after writing that back.
    pub fn whole_mode(&mut self) -> (Operand, Bits) {
        self.is_saved = true;
        (self.saved, self.entry.without_dynamic(if self.rounding == self.saved { 0 } else { ROUNDING }))
    }

    /// Appends `inst`, or what it stands for.
    pub fn expand(&mut self, inst: Inst, out: &mut Vec<Inst>) {
        match inst.op {
            Op::SetRounding => self.rounding = inst.srcs[0],
            Op::GetRounding => {
                let mask = Operand::constant32(ROUNDING.into());
                let and = Inst::new(Op::SAndB32, &inst.defs[..1], &[self.rounding(), mask]);
                out.push(Inst { loc: inst.loc, ..and });
            }
            _ if changes_rounding(&inst) => {
                self.rounding = self.after_calls.pop().expect("`resolve` made a register for each such call");
                let read = Inst::new(Op::SGetregB32, &[self.rounding], &[]).with_imm(mode_register(0, 4));
                out.extend([inst, Inst { loc: inst.loc, ..read }]);
            }
            _ => out.push(inst),
        }
    }

    pub fn save_on_entry(&self, func: &mut Function) {
        if self.is_saved {
            let insts = &mut func.blocks[0].insts;
            let after_entry = usize::from(insts[0].op == Op::Entry);
            insts.insert(after_entry, Inst::new(Op::SGetregB32, &[self.saved], &[]).with_imm(mode_register(0, 8)));
        }
    }
}

fn constant(rounding: Operand) -> Bits {
    let fields = |value: u64| Bits { fixed: ROUNDING, value: value as u8 & ROUNDING, dynamic: 0 };
    rounding.value(Data::U32).map(fields).unwrap_or_default()
}
