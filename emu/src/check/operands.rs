//! Rules that one instruction breaks or keeps by itself, checked when it is decoded.

use wavelift_isa::{Errata, Generation, Op, Operand, Reg, RegFile, Target};

use super::name;
use crate::error::{Checked, FaultKind};
use crate::load::Descriptor;
use crate::program::{Step, registers};

/// The registers that the descriptor gives a wave.
pub struct Limits {
    vgprs: usize,
    agprs: usize,
    /// On CDNA the special registers take the last of these. RDNA always has all SGPRs.
    sgprs: Option<u32>,
    special_sgprs: u32,
    used_sgprs: u32,
}

impl Limits {
    pub fn new(target: &Target, descriptor: &Descriptor) -> Limits {
        let (vgprs, agprs) = descriptor.vgprs_and_agprs(target);
        let sgprs = (target.generation == Generation::Cdna).then(|| descriptor.sgprs());
        Limits { vgprs, agprs, sgprs, special_sgprs: target.extra_sgprs(false, false), used_sgprs: 0 }
    }

    pub fn check(&mut self, target: &Target, step: &Step) -> Checked {
        for register in step.reads.iter().map(|&(register, _)| register).chain(step.writes.iter().copied()) {
            self.check_register(target, register)?;
        }
        let inst = &step.inst;
        // LLVM lets the addend's high half overlap where it needs only the low half of the result.
        let sources = inst.srcs.into_iter().filter_map(|source| registers(source).next());
        let overlaps = || sources.clone().any(|source| registers(inst.defs[0]).any(|result| result == source));
        match (inst.op, inst.srcs[0]) {
            (Op::VMadU64U32 | Op::VMadI64I32, _) if target.has_erratum(Errata::MAD64_OVERLAP) && overlaps() => {
                FaultKind::Hazard.raise("its result must not overlap a source")
            }
            (Op::VLshlrevB64 | Op::VLshrrevB64 | Op::VAshrrevI64, Operand::Reg { first, .. })
                if target.has_erratum(Errata::SHIFT64_HIGH_REGISTER)
                    && first.file() == RegFile::Vgpr
                    && first.index() % 8 == 7
                    && usize::from(first.index()) + 1 == self.vgprs + self.agprs =>
            {
                FaultKind::Hazard.raise("its amount must not be in the wave's last VGPR")
            }
            _ => Ok(()),
        }
    }

    fn check_register(&mut self, target: &Target, register: Reg) -> Checked {
        let number = usize::from(register.index());
        let (owned, kind) = match (register.file(), self.sgprs) {
            (RegFile::Vgpr, _) => (self.vgprs, "VGPRs"),
            (RegFile::Agpr, _) => (self.agprs, "AGPRs"),
            (RegFile::Sgpr, None) => return Ok(()),
            (RegFile::Sgpr, Some(owned)) => {
                match number {
                    ..102 => self.used_sgprs = self.used_sgprs.max(number as u32 + 1),
                    102..108 => self.special_sgprs = self.special_sgprs.max(target.extra_sgprs(true, number < 104)),
                    _ => return Ok(()),
                }
                let Limits { used_sgprs, special_sgprs, .. } = *self;
                if used_sgprs + special_sgprs <= owned {
                    return Ok(());
                }
                let needed = format!("{used_sgprs} SGPRs and {special_sgprs} special ones");
                return FaultKind::Register.raise(format!("the code needs {needed}, beyond the descriptor's {owned}"));
            }
        };
        if number < owned {
            return Ok(());
        }
        FaultKind::Register.raise(format!("{} is beyond the descriptor's {owned} {kind}", name(register)))
    }
}
