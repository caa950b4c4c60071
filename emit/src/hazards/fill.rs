//! Spends CDNA's wait states on work: moves later ALU instructions up between two that must be kept apart.

use wavelift_isa::{Op, Target};

use super::wait_states::WaitStates;
use crate::code::Code;
use crate::scalars::Scalars;
use crate::slot::{Kind, Slot};

/// How far an instruction may move.
const WINDOW: usize = 10;

pub(super) fn fill_gaps(code: &mut Code, target: &Target) {
    let rules = WaitStates::new(code, target);
    let slots = &mut code.slots;
    for first in 0..slots.len().saturating_sub(1) {
        if slots[first].kind & (Kind::VALU | Kind::MATRIX) != Kind::VALU || rules.reach(&slots[first]) == 0 {
            continue;
        }
        let gap_end = first + 1 + usize::from(rules.between(&slots[first], &slots[first + 1]));
        let mut then = first + 1;
        for at in first + 1..slots.len().min(first + 1 + WINDOW) {
            let slot = &slots[at];
            // A wait for memory may come along with what moves, and must not get ahead of an access.
            let is_fixed = slot.is(Kind::EFFECT | Kind::LABEL | Kind::MEMORY | Kind::MATRIX);
            // A distance to a symbol counts from the last read of the program counter.
            let is_fixed = is_fixed || slot.inst.op == Op::SGetpcB64;
            if then == gap_end || is_fixed || slot.scalar_writes.intersects(Scalars::EXEC) {
                break;
            }
            let is_ready = || slots[first..then].iter().all(|earlier| rules.between(earlier, slot) == 0);
            if at > then && slots[then..at].iter().all(|passed| are_independent(passed, slot)) && is_ready() {
                slots[then..=at].rotate_right(1);
                then += 1;
            }
        }
    }
}

fn are_independent(one: &Slot, other: &Slot) -> bool {
    !one.scalar_writes.intersects(other.scalar_reads | other.scalar_writes)
        && !one.scalar_reads.intersects(other.scalar_writes)
        && !one.reads_vector_result_of(other)
        && !other.reads_vector_result_of(one)
        && !one.vector_results().into_iter().any(|result| other.writes_vector(result))
}
