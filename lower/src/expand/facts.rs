//! What is known of a value's users and of its sources.

use cranelift_entity::EntityRef;
use smallvec::SmallVec;
use wavelift_ir::{BinaryOp, CastOp, Denormal, Flags, FloatOp, Function, Intrinsic, Op, Scalar, Type, Value};

use super::{Expander, Sweep};

#[derive(Clone, Copy, Default)]
pub(super) struct Usage {
    pub uses: u32,
    /// How many of the uses an expansion has taken over.
    absorbed: u32,
    /// Some user is no integer add.
    pub leaves_sum: bool,
    /// Some user could tell a denormal from +0.
    pub denormal_shows: bool,
    /// Some user could tell one from a zero of its sign.
    pub is_read_unflushed: bool,
    /// It has become a dot product.
    pub is_dot: bool,
}

impl Usage {
    const UNKNOWN: Usage =
        Usage { uses: 2, absorbed: 0, leaves_sum: true, denormal_shows: true, is_read_unflushed: true, is_dot: false };

    pub fn is_absorbed(self) -> bool {
        self.absorbed > 0 && self.absorbed >= self.uses
    }
}

/// Whether `op` gives the same for +0 and -0.
pub(super) fn ignores_zero_sign(op: Op) -> bool {
    use FloatOp::{Cos, Exp, Exp2, Exp10, FrexpExponent, Log, Log2, Log10};
    matches!(op, Op::FCmp(_) | Op::Float(Cos | Exp | Exp2 | Exp10 | Log | Log2 | Log10 | FrexpExponent))
        || matches!(op, Op::Cast(CastOp::FpToSi | CastOp::FpToUi | CastOp::FpToSiSat | CastOp::FpToUiSat))
}

/// Whether `op` on `source` can give a denormal from inputs that are read in the mode `input`.
pub(super) fn can_give_denormal(op: Op, source: Type, input: Denormal) -> bool {
    use FloatOp::*;
    let keeps = matches!(input, Denormal::Ieee | Denormal::Dynamic);
    match op {
        Op::Float(Sqrt | Floor | Ceil | Trunc | RoundEven | Round | Rint | FrexpMantissa | FrexpExponent) => false,
        Op::Float(Log | Log2 | Log10 | Cos) => false,
        Op::Float(Canonicalize | Min | Max | Minimum | Maximum) => keeps,
        Op::Cast(CastOp::FpExt) => keeps && source.scalar == Scalar::BF16,
        Op::Float(_) | Op::Cast(CastOp::FpTrunc) => true,
        _ => false,
    }
}

fn is_arithmetic(op: Op) -> bool {
    matches!(op, Op::Float(_) | Op::Cast(_)) && op.has_mode()
}

impl Expander {
    /// Fills in `usage`, and tells whether any expansion will ask for known bits.
    pub(super) fn count_uses(&mut self, func: &Function) -> bool {
        use BinaryOp::{SDiv, SRem, UDiv, URem};
        self.usage.clear();
        self.usage.resize(func.values.len(), Usage::default());
        let mut wants_bits = false;
        let mut count = |value: Value, by: Usage| {
            let usage = &mut self.usage[value.index()];
            usage.uses += 1;
            usage.leaves_sum |= by.leaves_sum;
            usage.denormal_shows |= by.denormal_shows;
            usage.is_read_unflushed |= by.is_read_unflushed;
        };
        for &block in self.cfg.order() {
            for &value in &func.blocks[block].insts {
                let inst = &func.values[value];
                let args = func.args(value);
                wants_bits |= match inst.op {
                    Op::Binary(UDiv | SDiv | URem | SRem) => true,
                    Op::Cast(CastOp::SiToFp | CastOp::UiToFp) => func.ty(args[0]) == Type::I64 || inst.ty == Type::BF16,
                    _ => false,
                };
                let mut by = Usage { leaves_sum: inst.op != Op::Binary(BinaryOp::Add), ..Usage::UNKNOWN };
                // A canonicalize may be dropped on the strength of its operand's flush.
                if (is_arithmetic(inst.op) || matches!(inst.op, Op::FCmp(_)))
                    && inst.op != Op::Float(FloatOp::Canonicalize)
                {
                    let input = inst.mode.of(func.ty(args[0])).input;
                    let is_blind = ignores_zero_sign(inst.op) || inst.flags.contains(Flags::NSZ);
                    by.is_read_unflushed = input != Denormal::PreserveSign;
                    by.denormal_shows = !is_blind || matches!(input, Denormal::Ieee | Denormal::Dynamic);
                }
                args.iter().for_each(|&arg| count(arg, by));
            }
            func.blocks[block].terminator.uses().for_each(|value| count(value, Usage::UNKNOWN));
        }
        wants_bits
    }
}

/// How many values one question may look at.
const SEARCH_LIMIT: usize = 24;

impl Sweep<'_> {
    /// A value that an expansion made counts as having other users.
    pub(super) fn usage(&self, value: Value) -> Usage {
        self.state.usage.get(value.index()).copied().unwrap_or(Usage::UNKNOWN)
    }

    /// Notes that one use of `value` has gone, so that no decision is reported for an instruction that dies.
    pub(super) fn absorb(&mut self, value: Value) {
        if let Some(usage) = self.state.usage.get_mut(value.index()) {
            usage.absorbed += 1;
        }
    }

    /// Whether `test` holds for everything that `value` may be a copy of, signs aside.
    fn all_sources(&self, value: Value, test: impl Fn(Value) -> bool) -> bool {
        let func = &*self.b.func;
        let mut seen: SmallVec<[Value; SEARCH_LIMIT]> = smallvec::smallvec![value];
        let mut next = 0;
        while let Some(&value) = seen.get(next) {
            next += 1;
            let args = func.args(value);
            let sources: SmallVec<[Value; 4]> = match func.op(value) {
                _ if test(value) => continue,
                Op::Float(FloatOp::Neg | FloatOp::Abs | FloatOp::CopySign) | Op::Extract => args[..1].into(),
                Op::Intrinsic(Intrinsic::ReadFirstLane | Intrinsic::ReadLane) => args[..1].into(),
                Op::Select => args[1..].into(),
                Op::BuildVector if args.len() <= SEARCH_LIMIT => args.into(),
                Op::Param => match self.param_sources(value) {
                    Some(sources) => sources,
                    None => return false,
                },
                _ => return false,
            };
            for source in sources {
                if !seen.contains(&source) {
                    seen.push(source);
                }
            }
            if seen.len() > SEARCH_LIMIT {
                return false;
            }
        }
        true
    }

    /// The arguments for `param`, if it belongs to the block being swept. That covers the accumulators of small loops.
    fn param_sources(&self, param: Value) -> Option<SmallVec<[Value; 4]>> {
        let (func, preds) = (&*self.b.func, self.state.cfg.preds(self.origin));
        let params = &func.blocks[self.origin].params;
        let index = param.index().checked_sub(params.first()?.index()).filter(|&at| params.get(at) == Some(&param));
        let index = index.or_else(|| params.iter().take(SEARCH_LIMIT).position(|&other| other == param))?;
        (1..=4).contains(&preds.len()).then(|| {
            let tail = |block: wavelift_ir::Block| &func.blocks[self.state.tails[block.index()]];
            preds.iter().map(|pred| tail(pred.block).terminator.edges[pred.edge].args[index]).collect()
        })
    }

    /// Whether `value` cannot be a signalling NaN.
    pub(super) fn is_quiet(&self, value: Value) -> bool {
        use Intrinsic::{DivFixup, Exp2, FDot2, Log2, Mad, Rcp, Rsq, Sqrt};
        let func = &*self.b.func;
        self.all_sources(value, |value| {
            let (ty, op) = (func.ty(value), func.op(value));
            if let Some(bits) = func.as_constant(value) {
                return bits & ty.element_mask() >> 1 <= ty.infinity() || bits >> (ty.fraction_bits() - 1) & 1 == 1;
            }
            match op {
                // Widening a bf16 only moves bits.
                Op::Cast(CastOp::FpExt) => func.ty(func.args(value)[0]) != Type::BF16,
                Op::Intrinsic(DivFixup | Exp2 | FDot2 | Log2 | Mad | Rcp | Rsq | Sqrt) | Op::Matrix(_) => true,
                _ => is_arithmetic(op) || func.values[value].flags.contains(Flags::NNAN),
            }
        })
    }

    pub(super) fn may_be_denormal(&self, value: Value) -> bool {
        use FloatOp::{Add, Canonicalize, Fma, Ldexp, Mul, MulAdd, Sub};
        let func = &*self.b.func;
        !self.all_sources(value, |value| {
            let inst = &func.values[value];
            if let Some(bits) = func.as_constant(value) {
                return bits & inst.ty.infinity() != 0 || bits & inst.ty.element_mask() >> 1 == 0;
            }
            if !is_arithmetic(inst.op) {
                return false;
            }
            let source = func.ty(func.args(value)[0]);
            let is_flushed = match inst.mode.of(inst.ty).output {
                Denormal::PreserveSign => {
                    matches!(inst.op, Op::Float(Add | Sub | Mul | Fma | MulAdd | Ldexp | Canonicalize))
                }
                Denormal::PositiveZero => !inst.flags.contains(Flags::NSZ) && self.usage(value).denormal_shows,
                Denormal::Ieee | Denormal::Dynamic => false,
            };
            is_flushed || !can_give_denormal(inst.op, source, inst.mode.of(source).input)
        })
    }

    /// Whether the sign of `value` can be set, NaNs aside.
    pub(super) fn may_be_negative(&self, value: Value) -> bool {
        let func = &*self.b.func;
        match func.op(value) {
            Op::Float(FloatOp::Abs | FloatOp::Exp | FloatOp::Exp2 | FloatOp::Exp10) | Op::Cast(CastOp::UiToFp) => false,
            Op::Float(FloatOp::Mul) => func.args(value)[0] != func.args(value)[1],
            _ => func.as_constant(value).is_none_or(|bits| bits >> (func.ty(value).bits() - 1) == 1),
        }
    }

    /// How many low bits hold an integer: its magnitude is at most two to that power if it is signed, and less if not.
    pub(super) fn significant_bits(&self, value: Value, signed: bool) -> u32 {
        let width = self.ty(value).bits();
        match self.b.func.as_constant(value) {
            Some(bits) if signed && bits >> (width - 1) == 1 => 128 - (bits ^ ((1 << width) - 1)).leading_zeros(),
            Some(bits) => 128 - bits.leading_zeros(),
            None if signed => width - self.state.known.sign_bits(value).max(1),
            None => width - self.state.known.leading_zeros(value),
        }
    }
}
