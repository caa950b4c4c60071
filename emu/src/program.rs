//! Instructions, decoded once when a wave first reaches them, with all that running and checking them needs.

use wavelift_isa::{Flags, Form, Inst, Op, Operand, Reg, RegFile, Target, Unit};

use crate::check::operands::Limits;
use crate::error::{Checked, FaultKind};
use crate::load::CodeObject;
use crate::semantics::Action;
use crate::wave::Wave;

/// The role in which an instruction reads a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Source(u8),
    /// The old value of a result.
    Old,
    /// SCC, VCC, M0 or exec, where they are no operand.
    Implicit,
}

/// An instruction, or a VOPD pair.
#[derive(Clone)]
pub struct Step {
    pub inst: Inst,
    pub action: Action,
    pub unit: Unit,
    /// Its offset in the image.
    pub offset: usize,
    pub size: usize,
    /// The second half of a VOPD pair. The first half's `reads` and `writes` cover both.
    pub partner: Option<Box<Step>>,
    pub reads: Vec<(Reg, Role)>,
    pub writes: Vec<Reg>,
    pub latency: u64,
}

/// Each register that `operand` names.
pub fn registers(operand: Operand) -> impl Iterator<Item = Reg> + Clone {
    match operand {
        Operand::Reg { first, len } if first != Reg::NULL => first.0..first.0 + u16::from(len),
        _ => 0..0,
    }
    .map(Reg)
}

impl Step {
    fn new(target: &Target, mut inst: Inst, offset: usize, size: usize) -> Checked<Step> {
        let op = inst.op;
        if op.is(Flags::DOT) {
            // Where assembly text cannot select a source's halves, they stay in their places.
            inst.mods.op_sel_hi |= 0b111 & !target.modifiers(op, Form::Full).op_sel_hi;
        }
        let Some(mut action) = Action::of(op) else {
            return FaultKind::Instruction.raise(format!("the emulator does not implement {}", target.mnemonic(op)));
        };
        if let Action::Alu(alu) = &mut action {
            let is_short = target.encoding(op).is_some_and(|encoding| encoding.is_short());
            let has_three_sources = alu.accumulates || inst.srcs[2] != Operand::None;
            alu.clears_high_half |=
                target.generation == wavelift_isa::Generation::Cdna && is_short && !has_three_sources;
        }
        let implicit = |flags: [Flags; 4]| {
            let operands = [Operand::reg(Reg::SCC, 1), target.vcc(), target.exec(), Operand::reg(Reg::M0, 1)];
            operands.into_iter().zip(flags).filter(move |&(_, flag)| op.is(flag)).flat_map(|(it, _)| registers(it))
        };
        let mut reads = Vec::new();
        for (source, index) in inst.srcs.into_iter().zip(0..) {
            reads.extend(registers(source).map(|register| (register, Role::Source(index))));
        }
        // A load that keeps half of its register merges when its data arrive, not when it issues.
        if op.is(Flags::READS_OLD) && matches!(op.unit(), Unit::Valu | Unit::Salu) {
            reads.extend(inst.defs.into_iter().flat_map(registers).map(|register| (register, Role::Old)));
        }
        let read_flags = [Flags::READS_SCC, Flags::READS_VCC, Flags::READS_EXEC, Flags::READS_M0];
        reads.extend(implicit(read_flags).map(|register| (register, Role::Implicit)));
        let write_flags = [Flags::WRITES_SCC, Flags::WRITES_VCC, Flags::WRITES_EXEC, Flags::WRITES_M0];
        let writes = inst.defs.into_iter().flat_map(registers).chain(implicit(write_flags)).collect();
        let latency = target.latency(op).into();
        Ok(Step { inst, action, unit: op.unit(), offset, size, partner: None, reads, writes, latency })
    }

    pub fn op(&self) -> Op {
        self.inst.op
    }

    pub fn is_dpp(&self) -> bool {
        matches!(self.inst.mods.form, Form::Dpp16 | Form::Dpp8 | Form::FullDpp16 | Form::FullDpp8)
    }
}

pub struct Program<'a> {
    object: &'a CodeObject,
    pub target: Target,
    limits: Limits,
    pub steps: Vec<Step>,
    /// For each dword of the image, one more than the number of the step that starts there.
    starts: Vec<u32>,
}

impl<'a> Program<'a> {
    pub fn new(object: &'a CodeObject, target: Target, limits: Limits) -> Program<'a> {
        Program { object, target, limits, steps: Vec::new(), starts: Vec::new() }
    }

    /// The number of the step at `offset`.
    #[inline]
    pub fn fetch(&mut self, offset: usize) -> Checked<usize> {
        match self.starts.get(offset / 4) {
            Some(&start @ 1..) => Ok(start as usize - 1),
            _ => self.decode(offset),
        }
    }

    fn decode(&mut self, offset: usize) -> Checked<usize> {
        let Some(bytes) = self.object.code_at(offset) else {
            return FaultKind::Instruction.raise("control has left the executable segments");
        };
        let decoded = wavelift_isa::decode(&self.target, bytes)
            .or_else(|error| FaultKind::Instruction.raise(error.to_string()))?;
        let mut step = Step::new(&self.target, decoded.inst, offset, decoded.size as usize)?;
        if let Some(second) = decoded.second {
            let partner = Step::new(&self.target, second, offset, decoded.size as usize)?;
            step.reads.extend(&partner.reads);
            step.writes.extend(&partner.writes);
            step.partner = Some(Box::new(partner));
        }
        self.limits.check(&self.target, &step)?;
        self.steps.push(step);
        self.starts.resize(self.starts.len().max(offset / 4 + 1), 0);
        self.starts[offset / 4] = self.steps.len() as u32;
        Ok(self.steps.len() - 1)
    }

    /// What `step` amounts to now, if M0 picks its registers.
    #[inline]
    pub fn indexed(&self, step: &Step, wave: &Wave) -> Checked<Option<Box<Step>>> {
        const RESULT: u8 = 8;
        let (operands, index) = match step.op() {
            Op::VMovrelsB32 | Op::SMovrelsB32 | Op::SMovrelsB64 => (1, wave.m0()),
            Op::VMovreldB32 | Op::SMovreldB32 | Op::SMovreldB64 => (RESULT, wave.m0()),
            Op::VMovrelsdB32 => (1 | RESULT, wave.m0()),
            _ if wave.indexed_operands != 0 && step.unit == Unit::Valu => (wave.indexed_operands, wave.m0() & 255),
            _ => return Ok(None),
        };
        let mut inst = step.inst;
        let file = if step.unit == Unit::Valu { RegFile::Vgpr } else { RegFile::Sgpr };
        let owned = if step.unit == Unit::Valu { wave.vgpr_count as u32 } else { self.target.addressable_sgprs };
        let [first, second, third, _] = &mut inst.srcs;
        for (operand, bit) in [first, second, third, &mut inst.defs[0]].into_iter().zip([1, 2, 4, RESULT]) {
            let Operand::Reg { first, len } = operand else { continue };
            if operands & bit == 0 || first.file() != file {
                continue;
            }
            let number = u32::from(first.index()).wrapping_add(index);
            *first = match number {
                _ if number.saturating_add((*len).into()) <= owned => Reg(first.0 - first.index() + number as u16),
                _ if bit == RESULT => {
                    return FaultKind::Register.raise(format!("M0 = {index} indexes past the wave's registers"));
                }
                // The hardware reads register 0 instead, and code may extract an element that it then discards.
                _ => Reg(first.0 - first.index()),
            };
        }
        Ok(Some(Box::new(Step::new(&self.target, inst, step.offset, step.size)?)))
    }

    /// The address in the file of `offset` in the image.
    pub fn file_address(&self, offset: usize) -> u64 {
        self.object.file_address.wrapping_add(offset as u64)
    }

    /// The instruction at `offset` as text.
    pub fn text(&self, offset: usize) -> String {
        let bytes = self.object.code_at(offset).unwrap_or_default();
        match wavelift_isa::decode(&self.target, bytes) {
            Ok(decoded) => crate::disassemble::instruction_text(&self.target, &decoded).to_string(),
            Err(_) => crate::disassemble::data_text(&bytes[..bytes.len().min(4)]),
        }
    }

    /// Names step number `index` in a message.
    pub fn describe(&self, index: usize) -> String {
        let offset = self.steps[index].offset;
        format!("`{}` at {:#x}", self.text(offset), self.file_address(offset))
    }
}
