//! Lets a comparison write exec itself, where its mask does nothing but narrow exec.

use wavelift_isa::{Comparer, Features, Form, Inst, Op, Operand, Target};

use crate::code::Code;
use crate::liveness;
use crate::scalars::Scalars;
use crate::slot::{Kind, Slot};

/// How far back the comparison may be.
const WINDOW: usize = 8;

/// Leaves removed slots behind.
pub(crate) fn fuse(code: &mut Code, target: &Target) {
    // Where `v_cmpx` writes a mask too, it also needs more wait states than it saves instructions.
    if target.supports(Features::CMPX_WRITES_MASK) {
        return;
    }
    let mut live = Scalars::NONE;
    for at in (0..code.slots.len()).rev() {
        let slot = &code.slots[at];
        if slot.scalar_writes.intersects(Scalars::EXEC)
            && let Some(mask) = narrowing_mask(&slot.inst, target)
            && !live.intersects(slot.scalar_writes & !Scalars::EXEC | Scalars::of(mask))
            && let Some((from, fused)) = comparison_for(&code.slots[..at], mask, target)
        {
            code.slots[from].remove();
            code.slots[at] = Slot::new(&fused, target);
            code.kinds |= Kind::CMPX;
        }
        live = liveness::before(&code.slots[at], live, &code.live);
    }
}

/// The mask that `inst` ands into exec.
fn narrowing_mask(inst: &Inst, target: &Target) -> Option<Operand> {
    let (exec, [first, second, ..]) = (target.exec(), inst.srcs);
    match inst.op {
        Op::SAndSaveexecB32 | Op::SAndSaveexecB64 => Some(first),
        Op::SAndB32 | Op::SAndB64 if inst.defs[0] == exec && first == exec => Some(second),
        Op::SAndB32 | Op::SAndB64 if inst.defs[0] == exec && second == exec => Some(first),
        _ => None,
    }
}

/// The slot that computes `mask` and the `v_cmpx` for it, if it can be put off until after `before`.
fn comparison_for(before: &[Slot], mask: Operand, target: &Target) -> Option<(usize, Inst)> {
    let registers = Scalars::of(mask);
    let start = before.len().saturating_sub(WINDOW);
    let from = start + before[start..].iter().rposition(|slot| slot.scalar_writes.intersects(registers))?;
    let compare = &before[from];
    let wavelift_isa::Kind::Compare(condition, data) = compare.inst.op.kind() else { return None };
    let interferes = |slot: &Slot| {
        slot.is(Kind::EFFECT | Kind::LABEL)
            || slot.scalar_reads.intersects(registers)
            || slot.scalar_writes.intersects(compare.scalar_reads | Scalars::EXEC)
            || compare.reads_vector_result_of(slot)
    };
    let is_plain = compare.inst.defs[0] == mask && compare.inst.mods.form == Form::Full && !compare.is(Kind::CMPX);
    let op = Op::compare(Comparer::VectorToExec, condition, data).filter(|&op| is_plain && target.has(op))?;
    let fused = Inst { op, defs: [Operand::None; 2], ..compare.inst };
    (!before[from + 1..].iter().any(interferes)).then_some((from, fused))
}
