//! About how many machine operations a function will become, known before any of them is made.
//!
//! A line of IR can stand for a hundred thousand instructions, once its vectors are split and its divisions expanded.
//! The inliner spends its budget in this measure, and a module that is too large is refused before it takes memory.

use wavelift_ir::{BinaryOp, BlockData, Error, ErrorKind, FloatOp, Function, Op, Type, Value};

use crate::mem_intrinsics::STRAIGHT_STACK_BYTES;

/// In one function with all that is inlined into it, and in a whole module.
const MAX_FUNCTION_SIZE: usize = 1 << 21;
const MAX_MODULE_SIZE: usize = 1 << 24;

/// The registers that a value takes, before narrow elements are packed.
fn words(ty: Type) -> usize {
    usize::from(ty.lanes) * ty.element_bits().div_ceil(32) as usize
}

#[inline]
pub(crate) fn of_instruction(func: &Function, value: Value) -> usize {
    let args = func.args(value);
    let widest = args.iter().take(2).map(|&arg| words(func.ty(arg))).fold(words(func.ty(value)).max(1), usize::max);
    match func.op(value) {
        Op::Binary(BinaryOp::UDiv | BinaryOp::SDiv | BinaryOp::URem | BinaryOp::SRem) => 32 * widest,
        Op::Float(FloatOp::Rem | FloatOp::Pow) => 32 * widest,
        Op::Float(FloatOp::Div | FloatOp::Sqrt | FloatOp::Exp | FloatOp::Exp10 | FloatOp::Log | FloatOp::Log10) => {
            8 * widest
        }
        Op::Cast(op) if op.is_float_conversion() => 4 * widest,
        Op::Binary(BinaryOp::Mul | BinaryOp::UMulHigh | BinaryOp::SMulHigh) | Op::Overflow(_) => {
            widest * words(func.ty(args[0]).element())
        }
        // With a constant index, only a list of the lanes is made.
        Op::Extract | Op::Insert if func.as_constant(args[args.len() - 1]).is_some() => 1 + widest / 32,
        Op::Extract | Op::Insert => 2 * widest,
        Op::MemCopy(_) | Op::MemMove(_) | Op::MemSet(_) => {
            // A longer copy is a loop, which is no larger.
            let bytes = func.as_constant(args[2]).filter(|&bytes| bytes <= STRAIGHT_STACK_BYTES.into());
            bytes.map_or(64, |bytes| 1 + bytes as usize / 2)
        }
        Op::Call(_) | Op::CallIndirect | Op::InlineAsm(_) => {
            widest + args.iter().map(|&arg| words(func.ty(arg))).sum::<usize>()
        }
        _ => widest,
    }
}

/// What a block takes besides its instructions.
pub(crate) fn of_edges(func: &Function, block: &BlockData) -> usize {
    let passed = block.params.iter().copied().chain(block.terminator.uses());
    1 + block.terminator.edges.len() + passed.map(|value| words(func.ty(value))).sum::<usize>()
}

/// Refuses a function of `size`, which brings its module to `total`.
pub(crate) fn check(func: &Function, size: usize, total: usize) -> Result<(), Error> {
    for (what, size, limit) in [("it", size, MAX_FUNCTION_SIZE), ("the module", total, MAX_MODULE_SIZE)] {
        if size > limit {
            let message = format!("{what} would expand to about {size} operations, past the limit of {limit}");
            return Err(Error::new(ErrorKind::Limit, func.loc, message).in_function(&func.name));
        }
    }
    Ok(())
}
