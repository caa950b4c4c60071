//! Tells causes apart by what is left of a kernel once it has been reduced.

use std::collections::BTreeSet;

use wavelift_ir::{CastOp, Denormal, Exit, Function, Intrinsic, Op, Rounding, Value};

use crate::Case;

/// Kinds of operation, each with its type and with what is unusual about its mode.
pub type Signature = BTreeSet<String>;

fn instructions(case: &Case) -> impl Iterator<Item = (&Function, Value)> {
    let functions = case.module.functions.values();
    functions.flat_map(|func| func.blocks.values().flat_map(|block| &block.insts).map(move |&value| (func, value)))
}

/// What nearly every reduced kernel needs, only to show its result.
fn is_plumbing(op: Op) -> bool {
    matches!(op, Op::PtrAdd | Op::Cast(CastOp::Bitcast) | Op::Intrinsic(Intrinsic::WorkitemId(_)) | Op::Result(_))
}

fn describe(func: &Function, value: Value) -> String {
    let inst = &func.values[value];
    let args = func.args(value).iter().map(|&arg| func.ty(arg));
    let float = [inst.ty].into_iter().chain(args).find(|ty| ty.is_float()).filter(|_| inst.op.has_mode());
    let name = inst.op.to_string();
    let name = match inst.op {
        Op::Call(_) | Op::CallIndirect => return "call".into(),
        Op::ICmp(_) | Op::FCmp(_) => name.split('.').next().unwrap_or(""),
        _ => &name,
    };
    let Some(ty) = float else { return name.into() };
    let mode = inst.mode.of(ty);
    let denormals = match (mode.input, mode.output) {
        (Denormal::Ieee, Denormal::Ieee) => "",
        (Denormal::Dynamic, _) | (_, Denormal::Dynamic) => " with dynamic denormals",
        (input, output) if input == output => " flushing",
        _ => " flushing one way",
    };
    let rounding = if mode.rounding == Rounding::Nearest { "" } else { " not to nearest" };
    format!("{name} {}{denormals}{rounding}", ty.element())
}

/// All that the case holds. It is a superset of the signature of anything that the case reduces to, modes aside.
pub fn contents(case: &Case) -> Signature {
    let blocks = case.module.functions.values().flat_map(|func| func.blocks.values());
    let branches = blocks.filter(|block| matches!(block.terminator.exit, Exit::Branch(_) | Exit::Switch(..)));
    let operations = instructions(case).filter(|&(func, value)| !is_plumbing(func.op(value)));
    operations.map(|(func, value)| describe(func, value)).chain(branches.map(|_| "branch".into())).collect()
}

/// The floating-point arithmetic of a reduced case, with its calls, or if there is none, all that it holds.
pub fn signature(case: &Case) -> Signature {
    let floats = instructions(case).filter(|&(func, value)| func.op(value).has_mode());
    let floats: Signature = floats.map(|(func, value)| describe(func, value)).collect();
    if floats.iter().all(|operation| operation == "call") { contents(case) } else { floats }
}
