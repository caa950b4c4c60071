//! On gfx90a, a 64-bit shift misreads an amount in the last register of a block of eight if the next one is not in use.

use wavelift_isa::{Inst, Op, Operand, Reg, Target};

use crate::code::Code;
use crate::slot::{Kind, Slot, Span};

const BLOCK: usize = 8;

/// The number of the VGPR that holds the amount, if `slot` is such a shift and that is the last of its block.
fn exposed_amount(slot: &Slot) -> Option<usize> {
    let is_shift = slot.inst.op.is_wide_shift();
    is_shift.then(|| Span::of(slot.inst.srcs[0]).range().find(|register| register % BLOCK == BLOCK - 1)).flatten()
}

pub(super) fn move_amounts(code: &mut Code, target: &Target) {
    if !code.slots.iter().any(|slot| exposed_amount(slot).is_some()) {
        return;
    }
    let mut used = [false; Span::REGISTERS];
    for slot in code.slots.iter().filter(|slot| slot.is(Kind::VECTOR)) {
        for span in slot.vector_sources().into_iter().chain(slot.vector_results()) {
            used[span.range()].fill(true);
        }
    }
    // The register after the last VGPR is no VGPR.
    used[usize::from(Reg::agpr(0).0 - Reg::vgpr(0).0)] = false;
    for slot in std::mem::take(&mut code.slots) {
        match exposed_amount(&slot).filter(|&amount| !used[amount + 1]) {
            Some(amount) => {
                code.slots.extend(replacement(slot.inst, amount as u16).iter().map(|inst| Slot::new(inst, target)));
            }
            None => code.slots.push(slot),
        }
    }
    code.compact();
}

fn replacement(mut shift: Inst, amount: u16) -> Vec<Inst> {
    let vgpr = |number| Operand::reg(Reg::vgpr(number), 1);
    let result = Span::of(shift.defs[0]);
    if !result.overlaps(Span::of(shift.srcs[1])) {
        let low = vgpr(result.range().start as u16);
        shift.srcs[0] = low;
        return vec![Inst { loc: shift.loc, ..Inst::new(Op::VMovB32, &[low], &[vgpr(amount)]) }, shift];
    }
    // It shifts in place, so for its duration the amount's pair trades places with another.
    let (pair, spare) = (amount - 1, if result.range().start == 0 { 2 } else { 0 });
    for operand in shift.defs.iter_mut().chain(&mut shift.srcs) {
        if let Operand::Reg { first, .. } = operand
            && first.0 & !1 == Reg::vgpr(pair).0
        {
            *first = Reg::vgpr(spare + (first.0 & 1));
        }
    }
    let [low, high] = [0, 1].map(|half| {
        let (one, other) = (vgpr(pair + half), vgpr(spare + half));
        Inst { old: one, loc: shift.loc, ..Inst::new(Op::VSwapB32, &[one, other], &[other]) }
    });
    vec![low, high, shift, low, high]
}
