//! Floating-point modes in LLVM's terms.
//!
//! To LLVM a mode is an assumption and never a request: it sets the denormal mode once, for a kernel, and rounds to
//! nearest. So the text makes each assumption true itself.
//!
//! - A function that needs another rounding is `strictfp`. It uses constrained intrinsics, with `llvm.set.rounding`
//!   before each that names a rounding. At a block's edges the hardware's rounding is what `dynamic` means.
//! - A function whose denormal mode may differ from its caller's is wrapped in one that writes MODE. The wrapper has no
//!   arithmetic, which LLVM would be free to move across the write.

use std::fmt::Write;

use wavelift_ir::{
    CastOp, Denormal, Error, FloatOp, FpMode, FuncId, Function, Intrinsic, Module, Op, Rounding, Scalar, Type, Value,
};

use super::syntax::{List, Quoted, Results, Ty};
use super::{Writer, inexpressible, put};
use crate::names::{self, word};

const SET_ROUNDING: Op = Op::Intrinsic(Intrinsic::SetRounding);
const GET_ROUNDING: Op = Op::Intrinsic(Intrinsic::GetRounding);
/// `hwreg(MODE, 4, 4)`, as `llvm.amdgcn.s.setreg` takes it.
const DENORMAL_FIELDS: u32 = 1 | 4 << 6 | 3 << 11;

/// The roundings of f32 and of the other types.
type Roundings = [Rounding; 2];

fn roundings(mode: FpMode) -> Roundings {
    [mode.f32.rounding, mode.f16_f64.rounding]
}

/// In the order of their bits in MODE.
fn denormals(mode: FpMode) -> [Denormal; 4] {
    [mode.f32.input, mode.f32.output, mode.f16_f64.input, mode.f16_f64.output]
}

fn is_directed(rounding: Rounding) -> bool {
    !matches!(rounding, Rounding::Nearest | Rounding::Dynamic)
}

/// The argument of `llvm.set.rounding`. From 8 up, the numbers are AMDGPU's for unequal pairs.
fn rounding_code(pair: Roundings) -> Option<usize> {
    let position = |rounding| {
        [Rounding::Nearest, Rounding::Up, Rounding::Down, Rounding::Zero].iter().position(|&it| it == rounding)
    };
    let (single, others) = (position(pair[0])?, position(pair[1])?);
    Some(if single == others { (single + 1) % 4 } else { 8 + 3 * single + others - usize::from(others > single) })
}

fn instructions(func: &Function) -> impl Iterator<Item = Value> {
    func.blocks.values().flat_map(|block| &block.insts).copied()
}

fn is_call(op: Op) -> bool {
    matches!(op, Op::Call(_) | Op::CallIndirect)
}

/// Whether the result may depend on the rounding.
fn rounds(op: Op) -> bool {
    use FloatOp::*;
    match op {
        Op::Float(Min | Max | Minimum | Maximum | Floor | Ceil | Trunc | RoundEven | Round | Canonicalize | Rem) => {
            false
        }
        Op::Float(FrexpMantissa | FrexpExponent) | Op::FCmp(_) => false,
        Op::Cast(op) => matches!(op, CastOp::FpTrunc | CastOp::UiToFp | CastOp::SiToFp),
        _ => op.has_mode(),
    }
}

/// The types whose modes the instruction may read.
fn float_types(func: &Function, value: Value) -> impl Iterator<Item = Type> {
    let op = func.op(value);
    let is_opaque = is_call(op) || matches!(op, Op::InlineAsm(_) | GET_ROUNDING);
    let own = func.args(value).iter().map(|&arg| func.ty(arg)).chain([func.ty(value)]);
    own.chain([Type::F32, Type::F64].into_iter().filter(move |_| is_opaque)).filter(|ty| ty.is_float())
}

/// The rounding of a conversion that `llvm.fptrunc.round` can do.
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

/// What follows `llvm.experimental.constrained.`, if the operation has such a form.
fn constrained_name(op: Op) -> Option<&'static str> {
    use FloatOp::*;
    match op {
        _ if !op.has_mode() => None,
        Op::Float(Min | Max | Canonicalize | Exp10) => None,
        Op::Float(Ldexp) => Some("ldexp"),
        Op::Float(float) => {
            word(names::FLOAT, float).or(names::GENERIC.iter().find(|row| row.1 == op).map(|row| row.0))
        }
        Op::Cast(cast) => word(names::CASTS, cast),
        Op::FCmp(cond) if !cond.is_empty() && !cond.is_all() => Some("fcmp"),
        _ => None,
    }
}

/// What the functions of a module may do to each other's modes.
pub(super) struct Survey {
    /// By function: it rounds as its caller does.
    follows_caller: Vec<bool>,
    any_follows_caller: bool,
    callee_sets_rounding: bool,
    /// `dynamic` rounding is not always `nearest`.
    rounding_varies: bool,
    /// For each denormal bit of MODE, whether some function keeps, and whether some function flushes.
    denormals_seen: [[bool; 2]; 4],
}

impl Survey {
    pub fn new(module: &Module) -> Survey {
        let follows = |func: &Function, value| {
            let inst = &func.values[value];
            rounds(inst.op) && float_types(func, value).any(|ty| inst.mode.of(ty).rounding == Rounding::Dynamic)
        };
        let follows = |func: &Function| !func.attributes.kernel && instructions(func).any(|value| follows(func, value));
        let sets = |func: &&Function| instructions(func).any(|value| func.op(value) == SET_ROUNDING);
        let follows_caller: Vec<bool> = module.functions.values().map(follows).collect();
        let mut survey = Survey {
            any_follows_caller: follows_caller.contains(&true),
            follows_caller,
            callee_sets_rounding: module.functions.values().filter(sets).any(|func| !func.attributes.kernel),
            rounding_varies: false,
            denormals_seen: Default::default(),
        };
        for func in module.functions.values().filter(|func| !func.is_declaration()) {
            let passes_rounding = |value| is_call(func.op(value)) && survey.is_directed(func, value);
            survey.rounding_varies |= sets(&func) || instructions(func).any(passes_rounding);
            for (seen, mode) in survey.denormals_seen.iter_mut().zip(denormals(func.mode)) {
                seen[usize::from(mode == Denormal::PreserveSign)] |=
                    mode != Denormal::Dynamic || func.attributes.kernel;
            }
        }
        survey
    }

    /// The roundings that must be in force for the instruction, if it matters.
    fn needs(&self, func: &Function, value: Value) -> Option<Roundings> {
        let inst = &func.values[value];
        match inst.op {
            Op::Call(callee) => self.follows_caller[callee.as_u32() as usize].then_some(roundings(inst.mode)),
            Op::CallIndirect => self.any_follows_caller.then_some(roundings(inst.mode)),
            Op::InlineAsm(_) | GET_ROUNDING => Some(roundings(inst.mode)),
            op if rounds(op) => float_types(func, value).last().map(|ty| [inst.mode.of(ty).rounding; 2]),
            _ => None,
        }
    }

    fn is_directed(&self, func: &Function, value: Value) -> bool {
        self.needs(func, value).is_some_and(|pair| pair.into_iter().any(is_directed))
    }

    pub fn is_strict(&self, func: &Function) -> bool {
        self.rounding_varies
            || instructions(func)
                .any(|value| self.is_directed(func, value) && requested_rounding(func, value).is_none())
    }

    pub fn needs_wrapper(&self, func: &Function) -> bool {
        let mut fields = denormals(func.mode).into_iter().zip(self.denormals_seen);
        !func.attributes.kernel
            && !func.is_declaration()
            && fields.any(|(mode, seen)| mode != Denormal::Dynamic && seen == [true; 2])
    }
}

/// Follows the signature of `id`: calls `inner` in the function's denormal mode, and then restores the caller's.
pub(super) fn write_wrapper(out: &mut String, module: &Module, id: FuncId, inner: &str, is_strict: bool) {
    let func = &module.functions[id];
    let bits = |test: fn(Denormal) -> bool| {
        denormals(func.mode).into_iter().rfold(0, |bits, mode| bits << 1 | u32::from(test(mode)))
    };
    let inherited = bits(|mode| mode == Denormal::Dynamic);
    let kept = bits(|mode| matches!(mode, Denormal::Ieee | Denormal::PositiveZero));
    let args =
        List(func.blocks[Function::ENTRY].params.iter().map(|&param| format!("{} %{param}", Ty(func.ty(param)))));
    let (ty, inner, strict) =
        (Results(&func.results), Quoted(inner.as_bytes()), if is_strict { " strictfp" } else { "" });
    let (name, result) = if func.results.is_empty() { ("", "") } else { ("%result = ", " %result") };
    put!(
        out,
        "{strict} \"denormal-fp-math\"=\"dynamic,dynamic\" {{
  %outer = call i32 @llvm.amdgcn.s.getreg(i32 {DENORMAL_FIELDS}){strict}
  %inherited = and i32 %outer, {inherited}
  %inner = or i32 %inherited, {kept}
  call void @llvm.amdgcn.s.setreg(i32 {DENORMAL_FIELDS}, i32 %inner){strict}
  {name}call {ty} @{inner}({args}){strict}
  call void @llvm.amdgcn.s.setreg(i32 {DENORMAL_FIELDS}, i32 %outer){strict}
  ret {ty}{result}
}}
"
    );
}

/// A rounding that the writer has set, within one block.
pub(super) struct Switched {
    code: usize,
    /// The operand that sets back what was in force before.
    outer: String,
}

impl Writer<'_> {
    /// Writes what puts the instruction's mode in force.
    pub(super) fn enter_mode(&mut self, value: Value) -> Result<(), Error> {
        let (func, inst) = (self.func, self.func.values[value]);
        let refuse = |what| Err(inexpressible(inst.loc, format_args!("`{}` {what}", inst.op)));
        for ty in float_types(func, value).filter(|_| inst.op.has_mode()) {
            let (mode, around) = (inst.mode.of(ty), func.mode.of(ty));
            if (mode.input, mode.output) != (around.input, around.output) {
                return refuse("in a denormal mode other than its function's");
            }
            if mode.input == Denormal::PositiveZero {
                return refuse("with denormal inputs read as +0");
            }
        }
        if !self.is_strict {
            return Ok(());
        }
        let Some(mut needed) = self.survey.needs(func, value) else {
            if is_call(inst.op) || inst.op == SET_ROUNDING {
                self.restore_rounding();
            }
            return Ok(());
        };
        let is_ordered = is_call(inst.op) || matches!(inst.op, Op::InlineAsm(_) | GET_ROUNDING);
        if !is_ordered && constrained_name(inst.op).is_none() {
            return refuse("where the rounding changes, since it has no constrained form");
        }
        let outer = if self.survey.rounding_varies { Rounding::Dynamic } else { Rounding::Nearest };
        needed = needed.map(|rounding| if rounding == Rounding::Dynamic { outer } else { rounding });
        if needed == [outer; 2] {
            self.restore_rounding();
            return Ok(());
        }
        let Some(code) = rounding_code(needed) else { return refuse("with dynamic rounding for only some types") };
        if is_call(inst.op) && self.survey.callee_sets_rounding {
            return refuse("in a rounding of its own, where a callee may set another");
        }
        let outer = match self.switched.take() {
            Some(switched) if switched.code == code => {
                self.switched = Some(switched);
                return Ok(());
            }
            Some(switched) => switched.outer,
            None if self.survey.rounding_varies => self.step(value, "call i32 @llvm.get.rounding()"),
            None => "1".into(),
        };
        put!(self.out, "  call void @llvm.set.rounding(i32 {code}) strictfp\n");
        self.switched = Some(Switched { code, outer });
        Ok(())
    }

    pub(super) fn restore_rounding(&mut self) {
        if let Some(Switched { outer, .. }) = self.switched.take() {
            put!(self.out, "  call void @llvm.set.rounding(i32 {outer}) strictfp\n");
        }
    }

    /// The instruction as a constrained intrinsic, if it must be one.
    pub(super) fn constrained(&self, value: Value) -> Option<String> {
        let inst = &self.func.values[value];
        let name = constrained_name(inst.op).filter(|_| self.is_strict)?;
        let argument = match inst.op {
            Op::FCmp(cond) => Some(names::FLOAT_CONDS[usize::from(cond.bits())]),
            Op::Float(FloatOp::Rem) => Some("round.dynamic"),
            op if rounds(op) => word(names::ROUNDING_ARGUMENTS, inst.mode.of(inst.ty).rounding),
            _ => None,
        };
        let words = List(argument.into_iter().chain(["fpexcept.ignore"]).map(|word| format!("metadata !\"{word}\"")));
        let flags = if inst.ty.is_float() { self.flags(value) } else { String::new() };
        let (ty, operands) = (Ty(inst.ty), self.operands(self.func.args(value)));
        Some(format!("call{flags} {ty} @llvm.experimental.constrained.{name}({operands}, {words})"))
    }
}
