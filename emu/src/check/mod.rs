//! The rules that the hardware relies on and does not enforce.
//!
//! They are checked on the path that a wave really takes. Nothing here is shared with the compiler's passes that insert
//! waits and hazard fixes, so that these checks can judge them.

mod forwarding;
pub mod operands;
mod sgpr_reads;
mod wait_states;
pub mod waits;

use forwarding::Forwarding;
use sgpr_reads::SgprReads;
use wait_states::WaitStates;
use wavelift_isa::{Errata, Target};

use crate::error::{Checked, FaultKind};
use crate::program::{Program, Step};

/// The instruction about to run.
#[derive(Clone, Copy)]
pub struct Next<'a> {
    pub program: &'a Program<'a>,
    pub step: &'a Step,
    /// Its number in the program.
    pub index: usize,
}

impl Next<'_> {
    /// Reports that `cure` is missing since step number `earlier`.
    fn hazard(&self, earlier: usize, cure: &str) -> Checked {
        FaultKind::Hazard.raise(format!("it needs {cure} after {}", self.program.describe(earlier)))
    }
}

/// What a wave has lately done, as far as its target's hazards depend on it.
pub struct Hazards {
    wait_states: Option<WaitStates>,
    forwarding: Option<Forwarding>,
    sgpr_reads: Option<SgprReads>,
}

impl Hazards {
    pub fn new(target: &Target) -> Hazards {
        let is_manual = target.has_erratum(Errata::MANUAL_WAIT_STATES);
        Hazards {
            wait_states: is_manual.then(WaitStates::new),
            forwarding: (!is_manual).then(Forwarding::new),
            sgpr_reads: target.has_erratum(Errata::SGPR_READ).then(SgprReads::new),
        }
    }

    #[inline]
    pub fn advance(&mut self, next: Next) -> Checked {
        self.wait_states.as_mut().map_or(Ok(()), |rules| rules.advance(next))?;
        self.forwarding.as_mut().map_or(Ok(()), |rules| rules.advance(next))?;
        self.sgpr_reads.as_mut().map_or(Ok(()), |rules| rules.advance(next))
    }
}

/// A register's name in a message.
fn name(register: wavelift_isa::Reg) -> String {
    use wavelift_isa::{Reg, RegFile};
    match (register, register.file()) {
        (Reg(106 | 107), _) => "vcc".into(),
        (Reg(126 | 127), _) => "exec".into(),
        (Reg::M0, _) => "m0".into(),
        (_, RegFile::Sgpr) => format!("s{}", register.index()),
        (_, RegFile::Vgpr) => format!("v{}", register.index()),
        (_, RegFile::Agpr) => format!("a{}", register.index()),
    }
}
