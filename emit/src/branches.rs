//! Removes the branches that the layout makes needless.

use wavelift_isa::{Op, Target};

use crate::code::Code;
use crate::scalars::Scalars;
use crate::slot::{Kind, Slot};
use crate::{cmpx, liveness};

/// The most work that runs with no lanes rather than being skipped. Few waves skip it, and all pay for the branch.
const MAX_UNSKIPPED_COST: u32 = 8;
const MEMORY_COST: u32 = 3;

pub(crate) fn clean(code: &mut Code, target: &Target) {
    liveness::remove_dead_scalar_code(code, target);
    if !code.labels.is_empty() {
        // Each round frees labels, and with them code, that held the next one back.
        for round in 0..3 {
            let mut uses = remove_unreachable(code);
            shorten(code, &mut uses);
            if round == 0 {
                remove_short_skips(code);
            }
        }
        remove_unreachable(code);
        cmpx::fuse(code, target);
    }
    code.compact();
}

/// The branch that is taken exactly when `op` is not.
pub(crate) fn opposite(op: Op) -> Option<Op> {
    const PAIRS: [(Op, Op); 3] = [
        (Op::SCbranchScc0, Op::SCbranchScc1),
        (Op::SCbranchVccz, Op::SCbranchVccnz),
        (Op::SCbranchExecz, Op::SCbranchExecnz),
    ];
    PAIRS.iter().find_map(|&(one, other)| (op == one).then_some(other).or((op == other).then_some(one)))
}

/// Removes the labels that no branch names and the code that nothing then reaches. Returns each label's uses.
fn remove_unreachable(code: &mut Code) -> Vec<u32> {
    let mut uses = vec![0_u32; code.labels.len()];
    for &at in &code.branches {
        let slot = &code.slots[at as usize];
        if slot.is(Kind::BRANCH) {
            uses[slot.label()] += 1;
        }
    }
    let mut reachable = true;
    for slot in &mut code.slots {
        if slot.is(Kind::LABEL) {
            if uses[slot.label()] > 0 {
                reachable = true;
            } else {
                slot.remove();
            }
        } else if reachable {
            reachable = !slot.is(Kind::NO_FALL_THROUGH);
        } else {
            if slot.is(Kind::BRANCH) {
                uses[slot.label()] -= 1;
            }
            slot.remove();
        }
    }
    uses
}

/// Threads branches through branches, drops those that lead to the next instruction and inverts those that only skip
/// another. It goes backwards, so that whatever a forward branch leads to is already at its shortest.
fn shorten(code: &mut Code, uses: &mut [u32]) {
    let Code { slots, labels, branches, .. } = code;
    let mut landings = Landings { next: Vec::new() };
    for at in branches.iter().rev().map(|&at| at as usize) {
        if !slots[at].is(Kind::BRANCH) {
            continue;
        }
        let op = slots[at].inst.op;
        let mut landing = landings.after(slots, labels[slots[at].label()] as usize);
        if let Some(first) = slots.get(landing).filter(|_| landing > at)
            && (first.inst.op == Op::SBranch || first.inst.op == op)
        {
            let onward = first.label();
            uses[slots[at].label()] -= 1;
            uses[onward] += 1;
            slots[at].set_label(onward);
            landing = landings.after(slots, labels[onward] as usize);
        }
        let label = slots[at].label();
        let next = landings.after(slots, at + 1);
        let leads_forward = labels[label] as usize > at;
        if leads_forward && landing == next {
            uses[label] -= 1;
            slots[at].remove();
        } else if op == Op::SBranch && slots.get(landing).is_some_and(|first| first.inst.op == Op::SEndpgm) {
            uses[label] -= 1;
            slots[at] = slots[landing];
        } else if let Some(opposite) = opposite(op)
            && slots.get(next).is_some_and(|jump| jump.inst.op == Op::SBranch)
            && landing == landings.after(slots, next + 1)
            && slots[at..next].iter().all(|between| !between.is(Kind::LABEL) || uses[between.label()] == 0)
        {
            uses[label] -= 1;
            slots[at].inst.op = opposite;
            let onward = slots[next].label();
            slots[at].set_label(onward);
            slots[next].remove();
        }
    }
}

/// Finds the first instruction at or after a slot. It remembers the way, so a long run of labels is walked once.
struct Landings {
    /// For a slot that is no instruction, a later one with no instruction before it; 0 if it is not known.
    next: Vec<u32>,
}

impl Landings {
    fn after(&mut self, slots: &[Slot], start: usize) -> usize {
        self.next.resize(slots.len(), 0);
        let mut at = start;
        while slots.get(at).is_some_and(|slot| slot.is(Kind::LABEL | Kind::REMOVED)) {
            at = (self.next[at] as usize).max(at + 1);
        }
        let mut passed = start;
        while passed < at {
            passed = (std::mem::replace(&mut self.next[passed], at as u32) as usize).max(passed + 1);
        }
        at
    }
}

/// Drops each `s_cbranch_execz` over a short run that does nothing when exec is zero.
fn remove_short_skips(code: &mut Code) {
    for at in code.branches.iter().rev().map(|&at| at as usize) {
        let branch = &code.slots[at];
        if !branch.is(Kind::BRANCH) || branch.inst.op != Op::SCbranchExecz {
            continue;
        }
        let skipped = code.slots.get(at + 1..code.labels[branch.label()] as usize);
        if skipped.is_some_and(|skipped| is_cheap_and_harmless(skipped, code.live[branch.label()])) {
            code.slots[at].remove();
        }
    }
}

fn is_cheap_and_harmless(run: &[Slot], live_after: Scalars) -> bool {
    const ACTS_WITHOUT_LANES: Kind = Kind::EFFECT.union(Kind::SMEM).union(Kind::ONE_LANE).union(Kind::MATRIX);
    let mut cost = 0;
    for (index, slot) in run.iter().enumerate().filter(|(_, slot)| !slot.is(Kind::LABEL | Kind::REMOVED)) {
        cost += if slot.is(Kind::MEMORY) { MEMORY_COST } else { 1 };
        // Waiting for a load takes as long with no lanes as with all.
        let awaits_load = |earlier: &Slot| earlier.is(Kind::MEMORY) && slot.reads_vector_result_of(earlier);
        if cost > MAX_UNSKIPPED_COST
            || slot.is(ACTS_WITHOUT_LANES)
            || slot.scalar_writes.intersects(live_after | Scalars::EXEC)
            || run[..index].iter().any(awaits_load)
        {
            return false;
        }
    }
    true
}
