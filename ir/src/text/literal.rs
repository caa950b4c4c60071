//! Constants in text. A literal needs no type where its place implies one.

use std::fmt;

use rustc_apfloat::ieee::{BFloat, Half, Single};
use rustc_apfloat::{Float, FloatConvert};

use crate::verify::{Slot, signature};
use crate::{FloatOp, Function, Module, Op, Scalar, Type, Value};

/// The type that operand `index` of `value` has unless the text names another. `written` tells the operands that are
/// named values, whose types are known.
pub(super) fn implied_type(
    module: Option<&Module>,
    func: &Function,
    value: Value,
    index: usize,
    written: impl Fn(usize) -> Option<Type>,
) -> Option<Type> {
    let ty = func.ty(value);
    match (func.op(value), index) {
        (Op::Float(FloatOp::Ldexp), 1) | (Op::Float(FloatOp::FrexpExponent), _) => None,
        (Op::Unary(_) | Op::Binary(_) | Op::FunnelLeft | Op::FunnelRight | Op::Float(_) | Op::Freeze, _) => Some(ty),
        (Op::ICmp(_) | Op::FCmp(_) | Op::Overflow(_), 0 | 1) => written(1 - index),
        (Op::Select | Op::Atomic(..) | Op::CmpXchg(_), 1..) | (Op::Insert | Op::PtrAdd, 0) => Some(ty),
        (Op::BuildVector, _) | (Op::Insert, 1) => Some(ty.element()),
        (Op::PtrAdd, _) => ty.addr_space().map(|space| space.offset_type()),
        (Op::MemSet(_), 1) => Some(Type::I8),
        (Op::Call(callee), _) => Some(module?.functions.get(callee)?.params.get(index)?.ty),
        (Op::Intrinsic(intrinsic), _) => match signature(intrinsic).operands.get(index)? {
            Slot::Is(ty) => Some(*ty),
            Slot::LikeResult => Some(ty),
            _ => None,
        },
        _ => None,
    }
}

/// Whether a constant of type `ty` reads back the same without its type.
pub(super) fn reads_back_bare(ty: Type, bits: u128, implied: Option<Type>) -> bool {
    match implied {
        Some(implied) => ty == implied,
        None => ty == Type::I1 || ty == Type::I32 || ty == Type::F32 && !f32::from_bits(bits as u32).is_nan(),
    }
}

pub(super) fn write(f: &mut fmt::Formatter<'_>, ty: Type, bits: u128) -> fmt::Result {
    let single = |value: Single| f32::from_bits(value.to_bits() as u32);
    let narrow = match ty.scalar {
        Scalar::Int(1) => return write!(f, "{}", bits != 0),
        Scalar::Int(_) | Scalar::Void => return write!(f, "{}", ty.sign_extend(bits)),
        Scalar::Ptr(_) => return write!(f, "{bits}"),
        Scalar::F64 if f64::from_bits(bits as u64).is_nan() => return write!(f, "{bits:#x}"),
        Scalar::F64 => return write!(f, "{:?}", f64::from_bits(bits as u64)),
        Scalar::F16 => single(Half::from_bits(bits).convert(&mut false).value),
        Scalar::BF16 => single(BFloat::from_bits(bits).convert(&mut false).value),
        Scalar::F32 => f32::from_bits(bits as u32),
    };
    if narrow.is_nan() { write!(f, "{bits:#x}") } else { write!(f, "{narrow:?}") }
}
