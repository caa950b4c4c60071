//! Keeps apart the instructions that the hardware does not keep apart itself, on every path.
//!
//! [`resolve`] runs after the waits are placed, because each of those is a wait state too.
//! Nothing that comes later takes an instruction away.

mod denorm_mode;
mod fill;
mod forwarding;
mod matrix;
mod replay;
mod sgpr_reads;
mod shift64;
mod wait_states;

use wavelift_isa::{Errata, Target};

use crate::code::Code;

/// Replaces the instructions that a target gets wrong, and moves others so that fewer idle ones will be needed.
pub(crate) fn avoid(code: &mut Code, target: &Target) {
    if target.has_erratum(Errata::SHIFT64_HIGH_REGISTER) {
        shift64::move_amounts(code, target);
    }
    if target.has_erratum(Errata::MANUAL_WAIT_STATES) {
        fill::fill_gaps(code, target);
    }
}

pub(crate) fn resolve(code: &mut Code, target: &Target) {
    if target.has_erratum(Errata::MANUAL_WAIT_STATES) {
        wait_states::insert(code, target);
    }
    if target.xnack.may_be_on() {
        replay::break_runs(code);
    }
    if target.has_erratum(Errata::ATOMIC_DENORM_MODE) {
        denorm_mode::delay_switches(code);
    }
    forwarding::resolve(code, target);
    if target.has_erratum(Errata::SGPR_READ) {
        sgpr_reads::after_any_read(code);
    }
    if target.has_erratum(Errata::MASK_WRITE) && target.wave_size == 64 {
        sgpr_reads::after_mask_read(code);
    }
}
