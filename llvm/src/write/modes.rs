//! Which floating-point modes LLVM can be told of.
//!
//! To LLVM a mode is an assumption and never a request: it sets the denormal mode once, for a kernel, and rounds to
//! nearest. The one exception is `llvm.fptrunc.round`.

use wavelift_ir::{
    CastOp, Denormal, Error, FloatOp, Function, Intrinsic, Module, Op, Rounding, Scalar, Type, TypeMode, Value,
};

use super::inexpressible;

fn is_directed(rounding: Rounding) -> bool {
    !matches!(rounding, Rounding::Nearest | Rounding::Dynamic)
}

fn denormals(mode: TypeMode) -> [Denormal; 2] {
    [mode.input, mode.output]
}

/// The rounding of a conversion that must be written as `llvm.fptrunc.round`.
pub(super) fn requested_rounding(func: &Function, value: Value) -> Option<Rounding> {
    let inst = &func.values[value];
    let rounding = inst.mode.of(inst.ty).rounding;
    let has_instruction = inst.op == Op::Cast(CastOp::FpTrunc)
        && matches!(
            (func.ty(func.args(value)[0]).scalar, inst.ty.scalar),
            (Scalar::F64, Scalar::F32) | (Scalar::F32, Scalar::F16)
        );
    (has_instruction && is_directed(rounding)).then_some(rounding)
}

fn is_exact(op: Op) -> bool {
    use FloatOp::*;
    match op {
        Op::Float(op) => {
            matches!(op, Min | Max | Minimum | Maximum | Floor | Ceil | Trunc | RoundEven | Round | Canonicalize | Rem)
                || matches!(op, FrexpMantissa | FrexpExponent)
        }
        Op::Cast(op) => !matches!(op, CastOp::FpTrunc | CastOp::UiToFp | CastOp::SiToFp),
        _ => matches!(op, Op::FCmp(_)),
    }
}

/// `dynamic` rounding passes, since with no other rounding allowed it is `nearest`.
pub(super) fn check(module: &Module, func: &Function, value: Value) -> Result<(), Error> {
    let inst = &func.values[value];
    let refuse = |what| Err(inexpressible(inst.loc, format_args!("`{}` {what}", inst.op)));
    if inst.op == Op::Intrinsic(Intrinsic::SetRounding) {
        return refuse("for ordinary operations, which it takes to round to nearest");
    }
    if !inst.op.has_mode() {
        return Ok(());
    }
    let opaque =
        matches!(inst.op, Op::Call(_) | Op::CallIndirect | Op::InlineAsm(_) | Op::Intrinsic(Intrinsic::GetRounding));
    let types = func.args(value).iter().map(|&arg| func.ty(arg)).chain([inst.ty]);
    for ty in types.chain([Type::F32, Type::F64].into_iter().filter(|_| opaque)).filter(|ty| ty.is_float()) {
        let mode = inst.mode.of(ty);
        if is_directed(mode.rounding) && !is_exact(inst.op) && requested_rounding(func, value).is_none() {
            return refuse("in a rounding mode other than nearest");
        }
        if denormals(mode) != denormals(func.mode.of(ty)) {
            return refuse("in a denormal mode other than its function's");
        }
        if let Op::Call(callee) = inst.op
            && !module.functions[callee].is_declaration()
            && denormals(module.functions[callee].mode.inherit(inst.mode).of(ty)) != denormals(mode)
        {
            return refuse("of a function that has another denormal mode");
        }
    }
    Ok(())
}
