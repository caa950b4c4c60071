//! On RDNA 2, `s_denorm_mode` can overtake a floating-point atomic that has yet to read the mode.

use wavelift_isa::Op;

use crate::code::Code;
use crate::prefix::Counts;
use crate::slot::{Kind, Slot};

/// Between the two, unless a VALU or a wait for memory is.
const WAIT_STATES: u8 = 3;

fn is_float_atomic(slot: &Slot) -> bool {
    slot.is(Kind::VMEM) && matches!(slot.inst.op.kind(), wavelift_isa::Kind::Atomic(_, data) if data.is_float())
}

/// Both are rare, so rather than follow the branches this takes any label to come straight after an atomic.
pub(super) fn delay_switches(code: &mut Code) {
    if !code.slots.iter().any(is_float_atomic) {
        return;
    }
    let mut owed = 0;
    for slot in code.slots.iter_mut().filter(|slot| !slot.is(Kind::FENCE)) {
        if slot.is(Kind::VALU) || slot.prefix.counts != Counts::NONE {
            owed = 0;
        }
        if slot.inst.op == Op::SDenormMode {
            slot.prefix.nops = std::mem::take(&mut owed);
        }
        owed = if slot.is(Kind::LABEL) || is_float_atomic(slot) { WAIT_STATES } else { owed.saturating_sub(1) };
    }
}
