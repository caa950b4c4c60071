//! Float instructions that do the work of several: clamp, omod, three-way min and max, mixed precision, and pairs.

use wavelift_ir::{self as ir, CastOp, FloatOp, Rounding, Type, Value};
use wavelift_isa::{Flags, Form, Op};

use super::float::{Input, Plan, by_type};
use super::{Rules, Selector, Word};
use crate::policy::{Case, Verdict};

const ONE: u32 = 0x3f80_0000;
const NEGATIVE_ZERO: u32 = 1 << 31;

/// The value of float bits that are zero or normal, and no infinity or NaN.
fn number(bits: u64, ty: Type) -> Option<f64> {
    let number = match ty.element_bits() {
        16 if bits & 0x7c00 == 0x7c00 || (1..0x400).contains(&(bits & 0x7fff)) => return None,
        16 => f64::from(f32::from_bits((bits as u32 & 0x8000) << 16 | (bits as u32 & 0x7fff) << 13)) * 2f64.powi(112),
        32 if f32::from_bits(bits as u32).is_subnormal() => return None,
        32 => f32::from_bits(bits as u32).into(),
        _ => f64::from_bits(bits),
    };
    (number == 0.0 || number.is_normal()).then_some(number)
}

impl<'a> Selector<'a> {
    fn case(&self, value: Value) -> Case<'a> {
        let inst = &self.func.values[value];
        Case { target: self.target, ty: inst.ty, flags: inst.flags, mode: inst.mode }
    }

    fn decide<T: Copy>(&mut self, topic: &'static str, value: Value, verdict: Verdict<T>) -> T {
        if let Some(decisions) = &mut self.buffers.decisions {
            decisions.push(verdict.decision(topic, self.func.ty(value), self.loc));
        }
        verdict.choice
    }

    /// Whether `inner` can become part of the instruction for `value`.
    fn can_absorb(&self, value: Value, inner: Value) -> bool {
        let [outer, inst] = [value, inner].map(|value| &self.func.values[value]);
        inst.op.has_mode() && inst.mode == outer.mode && self.can_fold(inner)
    }

    /// A constant, or a vector of equal ones.
    fn float_constant(&self, value: Value) -> Option<f64> {
        let scalar = match (self.func.op(value), self.args(value)) {
            (ir::Op::BuildVector, &[low, high]) if low == high => low,
            _ => value,
        };
        number(self.constant(scalar)?, self.func.ty(scalar))
    }

    /// The other operand and the constant one, if `value` is `op` with a constant.
    fn with_constant(&self, value: Value, op: FloatOp) -> Option<(Value, Value, f64)> {
        let (true, &[a, b]) = (self.func.op(value) == ir::Op::Float(op), self.args(value)) else { return None };
        [(a, b), (b, a)]
            .into_iter()
            .find_map(|(other, constant)| Some((other, constant, self.float_constant(constant)?)))
    }

    /// The plan for a value that only bounds or scales another.
    pub(super) fn folded_plan(&mut self, value: Value) -> Option<Plan> {
        match self.func.op(value) {
            ir::Op::Float(op @ (FloatOp::Min | FloatOp::Max)) => self.bounded_plan(value, op),
            ir::Op::Float(FloatOp::Mul) => {
                let (plan, verdict) = self.scaled_plan(value)?;
                self.decide("omod", value, verdict).then_some(plan).inspect(|_| self.note(Rules::OUTPUT_SCALE))
            }
            _ => None,
        }
    }

    fn bounded_plan(&mut self, value: Value, op: FloatOp) -> Option<Plan> {
        let min_is_last = op == FloatOp::Min;
        let (inner, last, last_bound) = self.with_constant(value, op)?;
        let (x, first, first_bound) =
            self.with_constant(inner, if min_is_last { FloatOp::Max } else { FloatOp::Min })?;
        let (low, high) = if min_is_last { (first_bound, last_bound) } else { (last_bound, first_bound) };
        if !self.can_absorb(value, inner) || low >= high {
            return None;
        }
        let (ty, case) = (self.func.ty(value), Case { flags: self.func.values[inner].flags, ..self.case(value) });
        if low.to_bits() == 0
            && high == 1.0
            && self.decide("clamp", value, case.clamp(min_is_last, self.func.attributes.dx10_clamp))
        {
            let producer = (self.can_absorb(value, x) && case.clamps_in_producer()).then(|| {
                let scaled = self.scaled_plan(x).filter(|(_, verdict)| verdict.choice);
                scaled.map(|(plan, _)| plan).or_else(|| self.three_way_plan(x)).or_else(|| self.plan(x))
            });
            let producer = producer.flatten().filter(|plan| self.takes_output_modifier(plan, ty).0);
            let max = by_type(ty, &[Op::VMaxF16, Op::VMaxF32, Op::VMaxF64, Op::VPkMaxF16])?;
            self.note(if producer.is_some() { Rules::CLAMP_IN_PRODUCER } else { Rules::CLAMP });
            return Some(Plan { clamp: true, ..producer.unwrap_or_else(|| Plan::new(value, max, &[x, x])) });
        }
        let median = by_type(ty, &[Op::VMed3F16, Op::VMed3F32]).filter(|_| case.nan_gives_low_bound(min_is_last))?;
        self.note(Rules::FLOAT_MEDIAN);
        Some(Plan::new(value, median, &[x, first, last]))
    }

    /// Whether the instruction gives a `ty` and has the clamp modifier, and omod.
    fn takes_output_modifier(&self, plan: &Plan, ty: Type) -> (bool, bool) {
        let (accepted, result) = (self.target.modifiers(plan.op, Form::Full), plan.op.info().defs[0].data);
        let fits = self.target.has_vop3(plan.op)
            && !plan.op.is(Flags::DOT)
            && result.is_float()
            && result.is_packed() == ty.is_vector();
        (fits && accepted.clamp, fits && accepted.omod)
    }

    fn scaled_plan(&self, value: Value) -> Option<(Plan, Verdict<bool>)> {
        let (x, _, factor) = self.with_constant(value, FloatOp::Mul)?;
        let omod = [2.0, 4.0, 0.5].iter().position(|&known| known == factor)? as u8 + 1;
        let plan = (self.can_absorb(value, x) && !self.slot(x).is_folded).then(|| self.plan(x))??;
        let verdict = self.case(value).omod(self.func.attributes.ieee);
        self.takes_output_modifier(&plan, self.func.ty(value)).1.then_some((Plan { omod, ..plan }, verdict))
    }

    /// A min or max of another. No operand is a signalling NaN where that would matter.
    pub(super) fn three_way_plan(&self, value: Value) -> Option<Plan> {
        use FloatOp::{Max, Maximum, Min, Minimum};
        let (ir::Op::Float(outer @ (Min | Max | Minimum | Maximum)), &[a, b]) = (self.func.op(value), self.args(value))
        else {
            return None;
        };
        [(a, b), (b, a)]
            .into_iter()
            .find_map(|(inner, other)| {
                let ir::Op::Float(first) = self.func.op(inner) else { return None };
                let choices = match (first, outer) {
                    (Min, Min) => [Op::VMin3F16, Op::VMin3F32],
                    (Max, Max) => [Op::VMax3F16, Op::VMax3F32],
                    (Min, Max) => [Op::VMinmaxF16, Op::VMinmaxF32],
                    (Max, Min) => [Op::VMaxminF16, Op::VMaxminF32],
                    (Minimum, Minimum) => [Op::VMinimum3F16, Op::VMinimum3F32],
                    (Maximum, Maximum) => [Op::VMaximum3F16, Op::VMaximum3F32],
                    _ => return None,
                };
                let op = by_type(self.func.ty(value), &choices).filter(|&op| self.target.has(op))?;
                let args = [self.args(inner)[0], self.args(inner)[1], other];
                // A chain is folded two links at a time.
                (self.can_absorb(value, inner) && !self.slot(inner).is_folded).then(|| Plan::new(value, op, &args))
            })
            .inspect(|_| self.note(Rules::THREE_WAY_MIN_MAX))
    }

    /// The f16 that `value` widens in the mode of `user`, signs aside.
    pub(super) fn widened_half(&self, user: Value, value: Value) -> Option<Value> {
        let inst = &self.func.values[value];
        let widens = inst.op == ir::Op::Cast(CastOp::FpExt) && inst.mode == self.func.values[user].mode;
        self.args(value).first().copied().filter(|&half| widens && self.func.ty(half) == Type::F16)
    }

    /// Whether `value` is an f32 operation that `v_fma_mix` would spare a conversion.
    fn could_mix(&self, value: Value) -> bool {
        let inst = &self.func.values[value];
        let is_fma = match inst.op {
            _ if inst.ty != Type::F32 => return false,
            ir::Op::Float(FloatOp::Fma) => true,
            ir::Op::Float(FloatOp::Add | FloatOp::Sub) => false,
            // The addend is -0, which would change a product of +0 when rounding down.
            ir::Op::Float(FloatOp::Mul) if !matches!(inst.mode.f32.rounding, Rounding::Down | Rounding::Dynamic) => {
                false
            }
            _ => return false,
        };
        self.args(value).iter().any(|&arg| {
            let (bare, ..) = self.strip_signs(arg, true);
            self.widened_half(value, bare).is_some() && (is_fma || self.can_fold(bare))
        })
    }

    pub(super) fn mixed_plan(&self, value: Value) -> Option<Plan> {
        if !self.could_mix(value) || !self.case(value).mixed_precision().choice {
            return None;
        }
        let args = self.args(value);
        let (a, b) = (Input::Value(args[0]), Input::Value(args[1]));
        let inputs = match self.func.op(value) {
            ir::Op::Float(FloatOp::Add) => [a, Input::Bits(ONE), b],
            ir::Op::Float(FloatOp::Sub) => [a, Input::Bits(ONE), Input::Negated(args[1])],
            ir::Op::Float(FloatOp::Mul) => [a, b, Input::Bits(NEGATIVE_ZERO)],
            _ => [a, b, Input::Value(args[2])],
        };
        self.note(Rules::MIXED_PRECISION);
        Some(Plan { inputs: inputs.into(), ..Plan::new(value, Op::VFmaMixF32, &[]) })
    }

    pub(super) fn explain_mixing(&mut self, value: Value) {
        if self.buffers.decisions.is_some() && self.could_mix(value) {
            self.decide("widened operand", value, self.case(value).mixed_precision());
        }
    }

    /// The word of two 16-bit floats, if computing the second can also put it in place.
    pub(super) fn float_pair(&mut self, low: Value, high: Value) -> Option<Word> {
        let [low, high] = [low, high].map(|mut value| {
            while self.func.op(value) == ir::Op::Cast(CastOp::Bitcast) {
                value = self.args(value)[0];
            }
            value
        });
        let is_computed =
            |value| self.func.ty(value).is_float() && self.func.op(value).has_mode() && self.can_fold(value);
        if !is_computed(high) || self.slot(high).is_folded {
            return None;
        }
        let plan = self.plan(high)?;
        let other = is_computed(low).then(|| self.plan(low)).flatten();
        let mode = self.func.values[high].mode;
        if let Some(other) = other.filter(|other| other.op == plan.op && self.func.values[low].mode == mode) {
            let both = match plan.op {
                Op::VCvtPkRtzF16F32 | Op::VCvtPkBf16F32 => Some(plan.op),
                Op::VCvtF16F32 if mode.f16_f64.rounding == Rounding::Nearest => Some(Op::VCvtPkF16F32),
                _ => None,
            };
            if let Some(op) = both.filter(|&op| self.target.has(op)) {
                self.note(Rules::PAIRED_CONVERSION);
                let inputs = [other.inputs[0], plan.inputs[0]].into_iter().collect();
                return Some(self.emit_plan(&Plan { op, inputs, ..plan })[0].word());
            }
        }
        match self.origin(low) {
            (low, 0) if low.is_vector() && self.func.ty(high) == Type::F16 => self.emit_into_high_half(&plan, low),
            _ => None,
        }
    }
}
