//! What an instruction costs, and whether it may move.

use wavelift_ir::{BinaryOp, CastOp, Effect, FloatOp, Function, Inst, Intrinsic, MemFlags, Op, Rounding, Type, Value};

/// Whether it gives the same value wherever it runs, and does nothing else.
#[inline]
pub(crate) fn is_pure(inst: &Inst) -> bool {
    // An instruction with several results stays beside them.
    inst.op.effect() == Effect::None
        && !matches!(inst.op, Op::Result(_) | Op::Intrinsic(Intrinsic::DivScale))
        && !rounds_dynamically(inst)
}

#[inline]
pub(crate) fn rounds_dynamically(inst: &Inst) -> bool {
    inst.mode.f32.rounding == Rounding::Dynamic || inst.mode.f16_f64.rounding == Rounding::Dynamic
}

pub(crate) fn is_invariant_load(op: Op) -> bool {
    matches!(op, Op::Load(memory) if memory.is_plain() && memory.flags.contains(MemFlags::INVARIANT))
}

pub(crate) fn registers(ty: Type) -> u32 {
    ty.bits().div_ceil(32)
}

/// About how many machine instructions it takes. What its users can absorb is free.
pub(crate) fn cost(func: &Function, value: Value) -> u32 {
    let Inst { op, ty, .. } = func.values[value];
    let is_fixed = |index: usize| func.op(func.args(value)[index]).is_constant();
    match op {
        Op::Alias | Op::Freeze | Op::Result(_) | Op::Cast(CastOp::Bitcast) => 0,
        Op::Float(FloatOp::Neg | FloatOp::Abs) => 0,
        Op::Cast(CastOp::Trunc) if ty != Type::I1 => 0,
        Op::Cast(CastOp::ZExt) if func.ty(func.args(value)[0]) == Type::I32 => 0,
        Op::PtrAdd | Op::Extract if is_fixed(1) => 0,
        Op::Insert if is_fixed(2) => u32::from(ty.element_bits() < 32),
        Op::Extract | Op::Insert => func.ty(func.args(value)[0]).lanes.into(),
        Op::BuildVector if ty.element_bits() >= 32 => 0,
        Op::BuildVector | Op::Select => registers(ty),
        Op::Binary(BinaryOp::UDiv | BinaryOp::SDiv | BinaryOp::URem | BinaryOp::SRem) => {
            registers(ty).pow(2) * if is_fixed(1) { 4 } else { 25 }
        }
        Op::Float(FloatOp::Div | FloatOp::Sqrt) => 10,
        Op::Float(FloatOp::Exp | FloatOp::Exp2 | FloatOp::Exp10 | FloatOp::Sin | FloatOp::Cos) => 6,
        Op::Float(FloatOp::Log | FloatOp::Log2 | FloatOp::Log10 | FloatOp::Round) => 6,
        Op::Float(FloatOp::Rem | FloatOp::Pow) | Op::Call(_) | Op::CallIndirect | Op::InlineAsm(_) => 30,
        Op::Cast(op) if op.is_float_conversion() && [ty, func.ty(func.args(value)[0])].contains(&Type::I64) => 10,
        _ => 1,
    }
}
