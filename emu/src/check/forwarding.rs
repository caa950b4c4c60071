//! RDNA's hazards in the vector ALU. They are measured in vector instructions, and cured by `s_waitcnt_depctr`.

use wavelift_isa::{Data, DepCtr, Errata, Flags, Generation, Op, Operand, Reg, RegFile, Unit};

use super::Next;
use crate::error::Checked;
use crate::exec::control::DEALLOC_VGPRS;
use crate::program::{Role, Step, registers};

/// A VALU's write of a VGPR. Its counts include the writer.
#[derive(Clone, Copy, Default)]
struct Write {
    valus: u64,
    transcendentals: u64,
    halves: u8,
    /// Its number in the program.
    index: usize,
}

pub struct Forwarding {
    valus: u64,
    transcendentals: u64,
    /// How many VALUs are known to have written their results.
    settled: u64,
    writes: Vec<Write>,
    /// How many VALUs came before the latest SALU write of exec.
    exec_change: u64,
    previous: Option<usize>,
    previous_valu: Option<usize>,
    /// A `v_cmpx` with only `v_nop`s after it.
    cmpx: Option<usize>,
    /// A floating-point atomic with no VALU or wait after it, and the wait states since.
    float_atomic: Option<(usize, i32)>,
    /// The SGPRs that the latest VALU to read any has read as a mask.
    mask: u128,
    /// Those of them that a SALU has since overwritten, and that SALU.
    overwritten: (u128, usize),
}

fn sgpr_bit(register: Reg) -> u128 {
    if register.0 < Reg::NULL.0 { 1 << register.0 } else { 0 }
}

/// The halves of its register that an operand stands for: bit 0 is the low one. `op_sel` bit `bit` tells.
fn halves(step: &Step, data: Data, bit: u8) -> u8 {
    if data.bits() == 16 { 1 << (step.inst.mods.op_sel >> bit & 1) } else { 0b11 }
}

fn written_halves(step: &Step) -> u8 {
    halves(step, step.op().info().defs[0].data, 3)
}

impl Forwarding {
    pub fn new() -> Forwarding {
        Forwarding {
            valus: 0,
            transcendentals: 0,
            settled: 0,
            writes: vec![Write::default(); 256],
            exec_change: 0,
            previous: None,
            previous_valu: None,
            cmpx: None,
            float_atomic: None,
            mask: 0,
            overwritten: (0, 0),
        }
    }

    pub fn advance(&mut self, next: Next) -> Checked {
        let (step, target) = (next.step, &next.program.target);
        if target.wave_size == 64 && target.has_erratum(Errata::MASK_WRITE) {
            self.check_mask_write(next)?;
        }
        if target.generation == Generation::Rdna2 {
            self.check_denorm_mode(next)?;
        }
        match step.unit {
            Unit::Valu => self.advance_valu(next)?,
            Unit::Vmem | Unit::Lds => self.settled = self.valus,
            _ if step.op() == Op::SWaitcntDepctr && DepCtr::VaVdst.get(step.inst.mods.imm) == 0 => {
                self.settled = self.valus
            }
            _ if step.writes.iter().any(|register| register.0 & !1 == Reg::EXEC.0) => self.exec_change = self.valus,
            _ => {}
        }
        match self.previous.replace(next.index) {
            Some(previous)
                if (step.op(), step.inst.mods.imm) == (Op::SSendmsg, DEALLOC_VGPRS)
                    && next.program.steps[previous].op() != Op::SNop =>
            {
                next.hazard(previous, "`s_nop 0`")
            }
            _ => Ok(()),
        }
    }

    /// The unsettled writes of the VGPRs that `step` reads.
    fn recent_sources(&self, step: &Step) -> impl Iterator<Item = Write> + Clone {
        step.reads.iter().filter(|(register, _)| register.file() == RegFile::Vgpr).filter_map(|&(register, role)| {
            let write = self.writes[usize::from(register.index())];
            let read = match role {
                Role::Source(index) => halves(step, step.op().info().srcs[usize::from(index)].data, index),
                _ => written_halves(step),
            };
            (write.valus > self.settled && write.halves & read != 0).then_some(write)
        })
    }

    fn advance_valu(&mut self, next: Next) -> Checked {
        const WAIT: &str = "`s_waitcnt_depctr` with va_vdst(0)";
        let (step, target, steps, op) = (next.step, &next.program.target, &next.program.steps, next.step.op());
        if target.has_erratum(Errata::TRANS_USE) {
            for write in self.recent_sources(step) {
                let is_close = self.valus - write.valus <= 5 && self.transcendentals - write.transcendentals <= 1;
                if is_close && steps[write.index].op().is(Flags::TRANSCENDENTAL) {
                    return next.hazard(write.index, WAIT);
                }
            }
        }
        if target.wave_size == 64 && target.has_erratum(Errata::PARTIAL_FORWARDING) {
            let sources = self.recent_sources(step);
            for after in sources.clone().filter(|it| it.valus > self.exec_change && self.valus - it.valus <= 4) {
                if sources.clone().any(|before| before.valus <= self.exec_change && after.valus - before.valus <= 3) {
                    return next.hazard(after.index, WAIT);
                }
            }
        }
        if op.is(Flags::MATRIX)
            && target.has_erratum(Errata::WMMA_OVERLAP)
            && let Some(previous) = self.previous_valu.filter(|&previous| steps[previous].op().is(Flags::MATRIX))
            && step.inst.srcs[..2]
                .iter()
                .flat_map(|&factor| registers(factor))
                .any(|it| steps[previous].writes.contains(&it))
        {
            return next.hazard(previous, "`v_nop`");
        }
        if let Some(cmpx) = self.cmpx.filter(|_| op.info().mnemonic.starts_with("v_permlane")) {
            return next.hazard(cmpx, "another vector instruction");
        }

        if op != Op::VNop {
            self.cmpx = (op.is(Flags::WRITES_EXEC) && target.has_erratum(Errata::CMPX_PERMLANE)).then_some(next.index);
        }
        self.previous_valu = Some(next.index);
        self.valus += 1;
        self.transcendentals += u64::from(op.is(Flags::TRANSCENDENTAL));
        let write = Write {
            valus: self.valus,
            transcendentals: self.transcendentals,
            halves: written_halves(step),
            index: next.index,
        };
        for register in step.writes.iter().filter(|register| register.file() == RegFile::Vgpr) {
            self.writes[usize::from(register.index())] = write;
        }
        Ok(())
    }

    /// A wave of 64 reads the upper half of a mask late, and may then keep seeing what it held.
    fn check_mask_write(&mut self, next: Next) -> Checked {
        let (step, inst) = (next.step, &next.step.inst);
        let read = step.reads.iter().fold(0, |bits, &(register, _)| bits | sgpr_bit(register));
        if read & self.overwritten.0 != 0 && matches!(step.unit, Unit::Salu | Unit::Valu) {
            return next.hazard(self.overwritten.1, "`s_waitcnt_depctr` with sa_sdst(0)");
        }
        match step.unit {
            Unit::Valu if read != 0 || inst.srcs.iter().any(|source| matches!(source, Operand::Literal(_))) => {
                let is_mask = |role| match role {
                    Role::Source(index) => inst.op.info().srcs[usize::from(index)].data == Data::Mask,
                    _ => role == Role::Implicit,
                };
                self.mask = step.reads.iter().filter(|it| is_mask(it.1)).fold(0, |bits, it| bits | sgpr_bit(it.0));
            }
            Unit::Salu if inst.op == Op::SWaitcntDepctr && DepCtr::SaSdst.get(inst.mods.imm) == 0 => {
                (self.mask, self.overwritten.0) = (0, 0);
            }
            Unit::Salu => {
                let hit = self.mask & step.writes.iter().fold(0, |bits, &register| bits | sgpr_bit(register));
                if hit != 0 {
                    self.overwritten = (self.overwritten.0 | hit, next.index);
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// A floating-point atomic reads the denormal mode after it has issued.
    fn check_denorm_mode(&mut self, next: Next) -> Checked {
        let (step, op) = (next.step, next.step.op());
        self.float_atomic = match (self.float_atomic, op.kind()) {
            (_, wavelift_isa::Kind::Atomic(_, data)) if data.is_float() && step.unit == Unit::Vmem => {
                Some((next.index, 0))
            }
            (Some((atomic, ..3)), _) if op == Op::SDenormMode => return next.hazard(atomic, "3 wait states"),
            (Some((atomic, passed @ ..3)), _)
                if step.unit != Unit::Valu && !op.info().mnemonic.starts_with("s_wait") =>
            {
                Some((atomic, passed + 1 + if op == Op::SNop { step.inst.mods.imm } else { 0 }))
            }
            _ => None,
        };
        Ok(())
    }
}
