//! Moves short-lived lane masks to VCC, which the short encodings and dual-issue selects take for granted.
//!
//! A mask qualifies if it lives between two labels or branches, and only ALU instructions read it, as a whole. Going
//! backwards and taking each one that fits is the greedy choice that fits the most. The ranges taken are disjoint, so
//! rewriting them is linear too.

use wavelift_isa::{Operand, Reg, Target};

use crate::code::Code;
use crate::liveness;
use crate::scalars::Scalars;
use crate::slot::{Kind, Slot};

pub(crate) fn rename_masks(code: &mut Code, target: &Target) {
    let width = target.mask_dwords();
    let mut live = Scalars::NONE;
    // Live registers that must keep their name, and those that a VALU reads as a mask.
    let (mut pinned, mut wanted) = (Scalars::NONE, Scalars::NONE);
    let mut last_read = [0_u32; Scalars::COUNT];
    let mut next_vcc_write = code.slots.len();
    for at in (0..code.slots.len()).rev() {
        let slot = &code.slots[at];
        if slot.is(Kind::LABEL | Kind::EFFECT) {
            live = liveness::before(slot, live, &code.live);
            pinned = live;
            if slot.is(Kind::CALL) || slot.scalar_writes.intersects(Scalars::VCC) {
                next_vcc_write = at;
            }
            continue;
        }
        let (reads, writes) = (slot.scalar_reads, slot.scalar_writes);
        if !writes.is_empty() {
            let place = usize::from(slot.inst.defs[0].is_vector());
            if let mask @ Operand::Reg { first, len } = slot.inst.defs[place]
                && len == width
                && first < Reg::VCC
                && let registers = Scalars::range(first, len)
                && (slot.writes_mask() || slot.is(Kind::SALU) && (wanted & live).intersects(registers))
                && slot.inst.old != mask
                && !(live | writes).intersects(Scalars::VCC)
                && !(pinned & live).intersects(registers)
                && let Some(end) = end_of_life(registers, live, &last_read, at)
                && end <= next_vcc_write
            {
                rename(&mut code.slots[at..=end], place, target.vcc());
                next_vcc_write = at;
            } else if writes.intersects(Scalars::VCC) {
                next_vcc_write = at;
            }
            live &= !writes;
        }
        let slot = &code.slots[at];
        if !reads.is_empty() {
            let dying = reads & !live;
            dying.for_each(|register| last_read[register] = at as u32);
            (pinned, wanted) = (pinned & !dying, wanted & !dying);
            live |= reads;
            let whole = |source: &&Operand| source.width() == usize::from(width) && slot.is(Kind::SALU | Kind::VALU);
            let others = slot.inst.srcs.iter().filter(|source| !whole(source)).chain([&slot.inst.old]);
            pinned = others.fold(pinned, |pinned, &source| pinned | Scalars::of(source));
            if slot.reads_mask() {
                wanted |= Scalars::of(slot.inst.srcs[2]);
            }
        }
    }
}

/// Where the value that `at` writes to `registers` is last read, if that is the same place for all of them.
fn end_of_life(registers: Scalars, live: Scalars, last_read: &[u32], at: usize) -> Option<usize> {
    if !live.intersects(registers) {
        return Some(at);
    }
    let (low, high) = (last_read[registers.lowest()], last_read[registers.highest()]);
    (live & registers == registers && low == high).then_some(low as usize)
}

/// Replaces result number `place` of the first of `slots`, there and wherever the others read it.
fn rename(slots: &mut [Slot], place: usize, vcc: Operand) {
    let mask = std::mem::replace(&mut slots[0].inst.defs[place], vcc);
    let (old, new) = (Scalars::of(mask), Scalars::of(vcc));
    slots[0].scalar_writes = slots[0].scalar_writes & !old | new;
    for slot in slots[1..].iter_mut().filter(|slot| slot.scalar_reads.intersects(old)) {
        slot.inst.srcs.iter_mut().filter(|source| **source == mask).for_each(|source| *source = vcc);
        slot.scalar_reads = slot.scalar_reads & !old | new;
    }
}
