//! Removes the instructions whose results selection found a way around.

use wavelift_isa::machine::{Function, vregs};
use wavelift_isa::{Access, Flags, Inst, Op, Operand, Reg, VReg};

pub(super) fn sweep(func: &mut Function, live: &mut Vec<bool>) {
    live.clear();
    live.resize(func.vreg_count as usize, false);
    let Function { blocks, tuples, .. } = func;
    let mark = |live: &mut [bool], operand: &Operand| {
        vregs(operand, tuples).iter().filter(|&&reg| reg != VReg::UNDEF).for_each(|reg| live[reg.index()] = true);
    };
    // Uses come after definitions, except along back edges.
    for (id, block) in blocks.iter().enumerate() {
        if block.wave.preds.iter().any(|&pred| pred as usize >= id) {
            block.phis.iter().flat_map(|phi| &phi.inputs).for_each(|input| mark(live, input));
        }
    }
    let mut kept = Vec::new();
    for id in (0..blocks.len()).rev() {
        let mut feeds_next = false;
        kept.clear();
        for inst in blocks[id].insts.iter().rev() {
            let is_used = |def| vregs(def, tuples).iter().any(|&reg| reg != VReg::UNDEF && live[reg.index()]);
            let keep = feeds_next || has_effect(inst) || inst.defs.iter().any(is_used);
            if keep {
                inst.srcs.iter().chain([&inst.old]).for_each(|src| mark(live, src));
            }
            feeds_next = keep && inst.glued;
            kept.push(keep);
        }
        let block = &mut blocks[id];
        block.insts.retain(|_| kept.pop() == Some(true));
        block.phis.retain(|phi| live[phi.def.index()]);
        block.phis.iter().flat_map(|phi| &phi.inputs).for_each(|input| mark(live, input));
    }
}

fn has_effect(inst: &Inst) -> bool {
    match inst.op {
        Op::Copy | Op::SymbolAddress | Op::FrameAddress | Op::GetRounding => false,
        Op::SymbolValue | Op::IndexedRead | Op::IndexedWrite => false,
        op => {
            op.is_pseudo()
                || op.is(Flags::STORE | Flags::BRANCH | Flags::SIDE_EFFECTS | Flags::WRITES_EXEC)
                || inst.access.contains(Access::ORDERED)
                || matches!(inst.defs[0], Operand::Reg { first: Reg::EXEC | Reg::FLAT_SCRATCH, .. })
        }
    }
}
