//! RDNA 4 caches each SGPR pair that a VALU has read. After a write to such a pair, a read needs `s_wait_alu`.

use wavelift_isa::{DepCtr, Op, Reg, Space, Unit};

use super::Next;
use crate::error::Checked;

const VCC: u128 = 3 << Reg::VCC.0;

/// Sets of SGPRs, a bit for each.
pub struct SgprReads {
    cached: u128,
    /// Cached, and written by a SALU or by a VALU since the last wait for that unit.
    salu_written: u128,
    valu_written: u128,
    /// The number in the program of each SGPR's latest writer.
    writers: [u32; 128],
}

fn set_of(registers: impl Iterator<Item = Reg>) -> u128 {
    registers.filter(|register| register.0 < Reg::NULL.0).fold(0, |set, register| set | 1 << register.0)
}

impl SgprReads {
    pub fn new() -> SgprReads {
        SgprReads { cached: 0, salu_written: 0, valu_written: 0, writers: [0; 128] }
    }

    pub fn advance(&mut self, next: Next) -> Checked {
        let (step, imm) = (next.step, next.step.inst.mods.imm);
        if step.op() == Op::SWaitcntDepctr {
            let unless_waiting = |field: DepCtr, set: u128| if field.get(imm) == 0 { 0 } else { set };
            self.salu_written = unless_waiting(DepCtr::SaSdst, self.salu_written);
            self.valu_written &= unless_waiting(DepCtr::VaVcc, VCC) | unless_waiting(DepCtr::VaSdst, !VCC);
            return Ok(());
        }
        // These wait for the SGPR writes before them.
        if step.unit == Unit::Smem || step.op().space() == Some(Space::Buffer) {
            (self.salu_written, self.valu_written) = (0, 0);
        }
        if !matches!(step.unit, Unit::Salu | Unit::Valu) {
            return Ok(());
        }
        let read = set_of(step.reads.iter().map(|&(register, _)| register));
        if step.unit == Unit::Salu {
            // A SALU that reads an SGPR waits for the VALUs' writes by itself.
            for part in [VCC, !VCC].into_iter().filter(|part| read & part != 0) {
                self.valu_written &= !part;
            }
        }
        let waits =
            [(self.salu_written, "sa_sdst"), (self.valu_written & VCC, "va_vcc"), (self.valu_written, "va_sdst")];
        if let Some((set, field)) = waits.into_iter().find(|(set, _)| set & read != 0) {
            let writer = self.writers[(set & read).trailing_zeros() as usize];
            return next.hazard(writer as usize, &format!("`s_wait_alu` with {field}(0)"));
        }

        // LLVM, the only source for this hazard, never waits for the return address that a call writes.
        if step.op() == Op::SSwappcB64 {
            return Ok(());
        }

        if step.unit == Unit::Valu {
            const EVEN: u128 = u128::MAX / 3;
            self.cached |= 3 * ((read | read >> 1) & EVEN);
        }
        let written = self.cached & set_of(step.writes.iter().copied());
        if step.unit == Unit::Valu {
            self.valu_written |= written;
            self.salu_written &= !(written & VCC);
        } else {
            self.salu_written |= written;
            self.valu_written &= !(written & VCC);
        }
        step.writes.iter().filter(|it| it.0 < 128).for_each(|it| self.writers[usize::from(it.0)] = next.index as u32);
        Ok(())
    }
}
