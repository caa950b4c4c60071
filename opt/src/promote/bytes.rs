//! Reads some of a value's bytes in another type.
//!
//! It looks through the casts and vectors that it made before, so a value that is copied as part of a structure comes
//! out as itself. That matters for a pointer, which could not be traced otherwise.

use smallvec::SmallVec;
use wavelift_ir::{Builder, CastOp, Function, Op, Type, Value};

/// Casts and vectors that are looked through in one step.
const MAX_DEPTH: usize = 8;

/// A legal type of this size.
pub(super) fn plain_type(bytes: i64) -> Type {
    let element = if bytes == 8 { 8 } else { 1 << bytes.trailing_zeros().min(2) };
    Type::int(8 * element as u32).with_lanes((bytes / element) as u16)
}

/// The innermost value that holds the bytes, and where they are in it.
fn locate(func: &Function, mut value: Value, mut offset: u32, ty: Type) -> (Value, u32) {
    for _ in 0..MAX_DEPTH {
        value = func.resolve(value);
        let (own, args) = (func.ty(value), func.args(value));
        let element = own.element().bytes();
        match func.op(value) {
            _ if own == ty => break,
            Op::Cast(CastOp::Bitcast) if matches!(func.ty(args[0]).element_bits(), 8 | 16 | 32 | 64) => value = args[0],
            Op::BuildVector if offset % element + ty.bytes() <= element => {
                (value, offset) = (args[(offset / element) as usize], offset % element);
            }
            _ => break,
        }
    }
    (func.resolve(value), offset)
}

/// The bytes of `value` from `offset` on, as a `ty`.
pub(super) fn slice(build: &mut Builder, value: Value, offset: u32, ty: Type) -> Value {
    let (value, offset) = locate(build.func, value, offset, ty);
    let (own, bytes) = (build.func.ty(value), ty.bytes());
    match (build.func.op(value), build.func.as_constant(value)) {
        _ if own == ty => value,
        (Op::Undef, _) => build.func.undef(ty),
        (_, Some(bits)) if !ty.is_vector() => build.func.constant(ty, bits >> (8 * offset)),
        (op, _) if own.bytes() == bytes && (op != Op::BuildVector || ty.addr_space().is_none()) => {
            build.bitcast(ty, value)
        }
        (op, _)
            if op != Op::BuildVector
                && !ty.is_vector()
                && bytes <= 8
                && offset % bytes == 0
                && own.bytes() % bytes == 0 =>
        {
            let lanes = build.bitcast(ty.with_lanes((own.bytes() / bytes) as u16), value);
            build.extract(lanes, (offset / bytes) as u16)
        }
        _ => assemble(build, ty, |build, within, part| slice(build, value, offset + within, part)),
    }
}

/// Makes a `ty` of two or more bytes from its lanes or its halves, which `part` gives by offset and type.
pub(super) fn assemble(build: &mut Builder, ty: Type, mut part: impl FnMut(&mut Builder, u32, Type) -> Value) -> Value {
    let shape = if ty.is_vector() { ty } else { Type::int(ty.bits() / 2).with_lanes(2) };
    let element = shape.element();
    let parts: SmallVec<[Value; 8]> =
        (0..shape.lanes).map(|lane| part(build, u32::from(lane) * element.bytes(), element)).collect();
    if parts.iter().all(|&part| build.func.op(part) == Op::Undef) {
        return build.func.undef(ty);
    }
    let whole = taken_apart(build.func, &parts).unwrap_or_else(|| build.build_vector(&parts));
    match locate(build.func, whole, 0, ty) {
        (inner, _) if build.func.ty(inner) == ty => inner,
        _ => build.bitcast(ty, whole),
    }
}

/// The vector whose lanes these are, in order.
fn taken_apart(func: &Function, parts: &[Value]) -> Option<Value> {
    let vector = *func.args(parts[0]).first()?;
    let source = |value| if func.op(value) == Op::Cast(CastOp::Bitcast) { func.args(value)[0] } else { value };
    let is_lane = |(lane, &part): (u128, &Value)| match (func.op(part), func.args(part)) {
        (Op::Extract, &[from, index]) => source(from) == source(vector) && func.as_constant(index) == Some(lane),
        _ => false,
    };
    (usize::from(func.ty(vector).lanes) == parts.len() && (0..).zip(parts).all(is_lane)).then_some(vector)
}
