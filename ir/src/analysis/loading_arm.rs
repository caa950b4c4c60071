//! Branches that need not stay, because a load can be made by only some of the lanes.

use crate::{AddrSpace, Block, Effect, Exit, Function, Op, Value};

/// All lanes will run the arm, so it must be short.
const MAX_ARM_LENGTH: usize = 16;

/// Whether it is a plain load from global or constant memory.
pub fn is_global_load(func: &Function, value: Value) -> bool {
    matches!(func.op(value), Op::Load(memory) if memory.is_plain())
        && matches!(func.ty(func.args(value)[0]).addr_space(), Some(AddrSpace::Global | AddrSpace::Constant))
}

/// The edge of `block`'s branch whose block has no effect but such loads, and then goes where the other edge does.
pub fn loading_arm(func: &Function, block: Block) -> Option<usize> {
    let terminator = &func.blocks[block].terminator;
    let Exit::Branch(_) = terminator.exit else { return None };
    (0..2).find(|&edge| {
        let (arm, join) = (&func.blocks[terminator.edges[edge].to], terminator.edges[1 - edge].to);
        arm.terminator.exit == Exit::Jump
            && arm.terminator.edges[0].to == join
            && arm.params.is_empty()
            && arm.insts.len() <= MAX_ARM_LENGTH
            && arm.insts.iter().any(|&value| is_global_load(func, value))
            && arm.insts.iter().all(|&value| is_global_load(func, value) || func.op(value).effect() == Effect::None)
    })
}
