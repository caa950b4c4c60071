//! Keeps apart the instructions that the hardware does not keep apart itself, on every path.
//!
//! It runs after the waits are placed, because each of those is a wait state too. Nothing that comes later takes an
//! instruction away.

mod forwarding;
mod matrix;
mod replay;
mod sgpr_reads;
mod shift64;
mod wait_states;

use wavelift_isa::{Errata, Target};

use crate::code::Code;

/// Replaces the instructions that a target gets wrong. What it writes needs waits and wait states like any other code.
pub(crate) fn replace_faulty_instructions(code: &mut Code, target: &Target) {
    if target.has_erratum(Errata::SHIFT64_HIGH_REGISTER) {
        shift64::move_amounts(code, target);
    }
}

pub(crate) fn resolve(code: &mut Code, target: &Target) {
    if target.has_erratum(Errata::MANUAL_WAIT_STATES) {
        wait_states::insert(code, target);
    }
    if target.xnack.may_be_on() {
        replay::break_runs(code);
    }
    forwarding::resolve(code, target);
    if target.has_erratum(Errata::SGPR_READ) {
        sgpr_reads::after_any_read(code);
    }
    if target.has_erratum(Errata::MASK_WRITE) && target.wave_size == 64 {
        sgpr_reads::after_mask_read(code);
    }
}
