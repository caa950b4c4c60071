//! Constants in text. A literal needs no type where its place implies one.

use std::fmt;

use rustc_apfloat::ieee::{BFloat, Half, Single};
use rustc_apfloat::{Float, FloatConvert};

use super::MAX_LITERAL_LENGTH;
use crate::eval::{Arithmetic, Format};
use crate::verify::{Slot, signature};
use crate::{FloatOp, FpMode, Function, Module, Op, Scalar, Type, Value};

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

/// The type of a literal that has none written or implied.
pub(super) fn default_type(word: &str) -> Type {
    match word {
        "true" | "false" => Type::I1,
        _ if !word.contains("0x") && word.contains(['.', 'e', 'n']) => Type::F32,
        _ => Type::I32,
    }
}

/// The bits of a literal. For a float, hexadecimal digits are its bits, and a decimal is rounded to nearest.
pub(super) fn read(word: &str, ty: Type) -> Result<u128, String> {
    if ty.is_vector() {
        return Err(format!("a literal cannot be {ty}; build it with `vector`"));
    }
    let (negative, digits) = word.strip_prefix('-').map_or((false, word), |digits| (true, digits));
    let hexadecimal = digits.strip_prefix("0x");
    let bits = match word {
        _ if word.len() > MAX_LITERAL_LENGTH || digits.starts_with(['+', '-']) => None,
        "true" | "false" if ty == Type::I1 => Some((word == "true").into()),
        "null" if ty.addr_space().is_some() => Some(0),
        _ if ty.is_float() && hexadecimal.is_none() => read_decimal(word, ty),
        _ => hexadecimal.map_or_else(|| digits.parse(), |digits| u128::from_str_radix(digits, 16)).ok().and_then(
            |size| {
                let mask = ty.element_mask();
                match negative {
                    true => (!ty.is_float() && size <= mask / 2 + 1).then(|| size.wrapping_neg() & mask),
                    false => (size <= mask).then_some(size),
                }
            },
        ),
    };
    bits.ok_or_else(|| format!("`{word:.40}` is not a value of {ty}"))
}

fn read_decimal(word: &str, ty: Type) -> Option<u128> {
    fn rounded<F: Float>(word: &str) -> Option<u128> {
        word.parse::<F>().ok().map(F::to_bits)
    }
    let (value, format) = (word.parse::<f64>().ok()?, Format::of(ty));
    let bits = match format {
        _ if value.is_nan() => format.nan().into(),
        Format::F64 => value.to_bits().into(),
        Format::F32 => word.parse::<f32>().ok()?.to_bits().into(),
        _ if !value.is_normal() => Arithmetic::new(ty, FpMode::default()).write(value).into(),
        Format::F16 => rounded::<Half>(word)?,
        Format::BF16 => rounded::<BFloat>(word)?,
    };
    // A number too large for its type is a mistake, not a way to spell infinity.
    (!format.widen(bits as u64).is_infinite() || !word.contains(|c: char| c.is_ascii_digit())).then_some(bits)
}
