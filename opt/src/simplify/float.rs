//! Rules for floating point. Each is exact in the instruction's mode, but for a NaN's sign and payload.
//!
//! Arithmetic must read a denormal as zero when its mode says so, so it is only dropped where inputs are kept.
//! Results *may* be flushed, so their mode forbids nothing.

use wavelift_ir::FloatOp::{self, *};
use wavelift_ir::{Denormal, Flags, FloatCond, Inst, Op, Rounding, Value};

use super::Sweep;
use crate::cost::is_pure;

impl Sweep<'_> {
    /// The bits of a constant, or of a vector that has the same in every lane.
    fn splat(&self, value: Value) -> Option<u128> {
        match (self.func.op(value), self.func.args(value)) {
            (Op::BuildVector, &[a, b]) if a == b => self.func.as_constant(a),
            _ => self.func.as_constant(value),
        }
    }

    /// A choice between a value and the constant that it is compared with, where a NaN gives the constant.
    pub(super) fn select_as_bound(&mut self, condition: Value, a: Value, b: Value) -> Option<Value> {
        let (Op::FCmp(cond), &[x, bound]) = (self.func.op(condition), self.func.args(condition)) else { return None };
        let keeps = if (a, b) == (x, bound) { cond } else { ((a, b) == (bound, x)).then_some(!cond)? };
        let (ty, bits, mode) = (self.func.ty(x), self.func.as_constant(bound)?, self.func.values[condition].mode);
        let (sign, is_greater) = (1 << (ty.bits() - 1), keeps.contains(FloatCond::GT));
        // Zeros compare equal, but a minimum or maximum tells them apart.
        let tie_agrees = bits & !sign != 0 || ((bits == 0) == is_greater) != keeps.contains(FloatCond::EQ);
        let is_finite = bits & !sign < ty.infinity();
        let is_order = matches!(keeps - FloatCond::EQ, FloatCond::GT | FloatCond::LT);
        let keeps_denormals = (mode.of(ty).input, mode.of(ty).output) == (Denormal::Ieee, Denormal::Ieee);
        (is_order && tie_agrees && is_finite && keeps_denormals && is_pure(&self.func.values[condition])).then(|| {
            let value = self.create(Op::Float(if is_greater { Max } else { Min }), ty, &[x, bound], Flags::empty());
            self.func.values[value].mode = mode;
            self.visit(value)
        })
    }

    pub(super) fn float_rules(&mut self, value: Value, op: FloatOp) -> Option<Value> {
        let Inst { ty, flags, mode, .. } = self.func.values[value];
        let (a, mode, sign) = (self.arg(value, 0), mode.of(ty), 1 << (ty.element_bits() - 1));
        match (op, self.func.op(a)) {
            (Neg, Op::Float(Neg)) => return Some(self.arg(a, 0)),
            (Abs, Op::Float(Neg | Abs | CopySign)) => return Some(self.emit(Op::Float(Abs), ty, &[self.arg(a, 0)])),
            (Add | Sub | Mul | Ldexp, _) if mode.input == Denormal::Ieee => {}
            _ => return None,
        }
        let constant = self.splat(self.arg(value, 1))?;
        match op {
            Mul if constant == ty.float_one() => Some(a),
            Mul if constant == ty.float_one() | sign => Some(self.emit(Op::Float(Neg), ty, &[a])),
            Ldexp if constant == 0 => Some(a),
            // Zeros of opposite signs add up to -0 when rounding down, and otherwise to +0.
            Add | Sub if constant & !sign == 0 => {
                let adds_negative = (constant == sign) == (op == Add);
                let is_neutral = match mode.rounding {
                    Rounding::Dynamic => false,
                    rounding => adds_negative != (rounding == Rounding::Down),
                };
                (is_neutral || flags.contains(Flags::NSZ)).then_some(a)
            }
            _ => None,
        }
    }
}
