//! Float division and remainder.

use wavelift_ir::{CastOp, Flags, FloatCond, FloatOp, IntCond, Intrinsic, Op, Rounding, Type, TypeMode, Value};

use super::Sweep;
use super::build::{EXACT, NE, class, power_of_two};
use super::float::quiet_nan;
use crate::policy::Division;

impl Sweep<'_> {
    pub(super) fn divide(&mut self, a: Value, b: Value) -> Value {
        let ty = self.ty(a);
        let is_unit = [1.0, -1.0].iter().any(|&unit| self.like(a, unit) == a);
        if let Some(reciprocal) = self.reciprocal_of_root(b, is_unit) {
            return self.times(a, reciprocal);
        }
        let constant = self.constant_reciprocal(b);
        let verdict = self.case(ty).division(is_unit, constant.map(|(_, is_exact)| is_exact));
        match (self.decide("division", ty, verdict), constant) {
            (Division::Constant, Some((reciprocal, _))) => self.fmul(a, reciprocal),
            (Division::Rcp, _) => {
                let reciprocal = self.hardware(Intrinsic::Rcp, &[b]);
                self.times(a, reciprocal)
            }
            (Division::ScaledRcp, _) => {
                let (mantissa, exponent) = self.frexp(b);
                let (inverse, exponent) = (self.hardware(Intrinsic::Rcp, &[mantissa]), self.negate(exponent));
                let reciprocal = self.ldexp(inverse, exponent);
                self.times(a, reciprocal)
            }
            (Division::Fast, _) => self.divide_scaling_huge(a, b),
            (Division::Frexp, _) => {
                let ((b_mantissa, b_exponent), (a_mantissa, a_exponent)) = (self.frexp(b), self.frexp(a));
                let inverse = self.hardware(Intrinsic::Rcp, &[b_mantissa]);
                let (mantissa, exponent) = (self.fmul(a_mantissa, inverse), self.sub(a_exponent, b_exponent));
                self.ldexp(mantissa, exponent)
            }
            (Division::Refined, _) => {
                let reciprocal = self.refined_reciprocal(b, 1);
                let quotient = self.times(a, reciprocal);
                let quotient = self.refine_quotient(quotient, a, b, reciprocal);
                if self.flags.contains(Flags::NINF) {
                    quotient
                } else {
                    self.hardware(Intrinsic::DivFixup, &[quotient, b, a])
                }
            }
            (Division::ViaF32, _) => self.divide_halves(a, b),
            (Division::Full | Division::Constant, _) => self.divide_exactly(a, b),
        }
    }

    fn times(&mut self, a: Value, reciprocal: Value) -> Value {
        if a == self.like(a, 1.0) {
            reciprocal
        } else if a == self.like(a, -1.0) {
            self.float(FloatOp::Neg, reciprocal)
        } else {
            self.fmul(a, reciprocal)
        }
    }

    /// The reciprocal of a constant, if both are normal, and whether it is exact.
    fn constant_reciprocal(&mut self, b: Value) -> Option<(Value, bool)> {
        let (ty, bits) = (self.ty(b), self.b.func.as_constant(b)?);
        let (one_step, exponent) = (1 << ty.fraction_bits(), bits & ty.infinity());
        if exponent == 0 || exponent >= ty.infinity() - 2 * one_step {
            return None;
        }
        if bits & (one_step - 1) == 0 {
            let mirrored = ty.infinity() - one_step - exponent;
            return Some((self.b.func.constant(ty, bits - exponent + mirrored), true));
        }
        match ty {
            Type::F32 => Some((self.b.f32(f32::from_bits(bits as u32).recip()), false)),
            Type::F64 => Some((self.b.f64(f64::from_bits(bits as u64).recip()), false)),
            _ => None,
        }
    }

    /// `1 / b` in one step, if `b` is a square root and the flags allow it.
    fn reciprocal_of_root(&mut self, b: Value, is_unit: bool) -> Option<Value> {
        let root = self.b.func.values[b];
        let may_multiply = is_unit || self.flags.intersects(Flags::ARCP | Flags::AFN);
        if root.op != Op::Float(FloatOp::Sqrt) || root.mode != self.b.mode || !may_multiply {
            return None;
        }
        let [x] = self.args(b);
        let verdict = self.case(root.ty).reciprocal_root(root.flags, self.may_be_denormal(x));
        let form = self.decide("reciprocal square root", root.ty, verdict)?;
        self.absorb(b);
        Some(self.reciprocal_root(x, form))
    }

    /// Each Newton step doubles the bits that are right.
    pub(super) fn refined_reciprocal(&mut self, b: Value, steps: u32) -> Value {
        let mut reciprocal = self.hardware(Intrinsic::Rcp, &[b]);
        for _ in 0..steps {
            let error = self.residual(1.0, b, reciprocal);
            reciprocal = self.fma(error, reciprocal, reciprocal);
        }
        reciprocal
    }

    fn refine_quotient(&mut self, quotient: Value, a: Value, b: Value, reciprocal: Value) -> Value {
        let remainder = self.residual(a, b, quotient);
        self.fma(remainder, reciprocal, quotient)
    }

    /// The reciprocal of a huge divisor would be a denormal, and so flushed.
    fn divide_scaling_huge(&mut self, a: Value, b: Value) -> Value {
        let magnitude = self.float(FloatOp::Abs, b);
        let is_huge = self.fcmp(FloatCond::GT, magnitude, power_of_two(96));
        let scale = self.choose(Type::F32, is_huge, power_of_two(-32), 1.0);
        let scaled = self.fmul(b, scale);
        let reciprocal = self.hardware(Intrinsic::Rcp, &[scaled]);
        let quotient = self.fmul(a, reciprocal);
        self.fmul(quotient, scale)
    }

    /// A quotient of halves is a 12-bit number or at least 2^-23 of itself from any, and one step in f32 comes closer.
    fn divide_halves(&mut self, a: Value, b: Value) -> Value {
        let [wide_a, wide_b] = [a, b].map(|value| self.b.cast(CastOp::FpExt, Type::F32, value));
        let nearest = TypeMode { rounding: Rounding::Nearest, ..self.b.mode.f32 };
        let quotient = self.with_mode_of(Type::F32, nearest, |s| {
            let reciprocal = s.hardware(Intrinsic::Rcp, &[wide_b]);
            let quotient = s.times(wide_a, reciprocal);
            s.refine_quotient(quotient, wide_a, wide_b, reciprocal)
        });
        let quotient = self.b.cast(CastOp::FpTrunc, Type::F16, quotient);
        self.hardware(Intrinsic::DivFixup, &[quotient, b, a])
    }

    /// Only the last FMA rounds in the operation's mode. The steps before it round to nearest, or an exact quotient
    /// would come out an ulp low, and keep denormals, which a remainder can be.
    fn divide_exactly(&mut self, a: Value, b: Value) -> Value {
        let ty = self.ty(a);
        let [divisor, dividend] = [0, 1].map(|scales_dividend| {
            let which = self.constant(Type::I1, scales_dividend);
            self.hardware(Intrinsic::DivScale, &[a, b, which])
        });
        let is_scaled = self.b.push(Op::Result(1), Type::I1, &[dividend]);
        let refines_quotient = ty == Type::F32 || self.b.mode.of(ty).rounding != Rounding::Nearest;
        let [remainder, reciprocal, quotient] = self.with_mode_of(ty, EXACT, |s| {
            let reciprocal = s.refined_reciprocal(divisor, if ty == Type::F32 { 1 } else { 2 });
            let mut quotient = s.fmul(dividend, reciprocal);
            if refines_quotient {
                quotient = s.refine_quotient(quotient, dividend, divisor, reciprocal);
            }
            [s.residual(dividend, divisor, quotient), reciprocal, quotient]
        });
        let quotient = self.hardware(Intrinsic::DivFmas, &[remainder, reciprocal, quotient, is_scaled]);
        self.hardware(Intrinsic::DivFixup, &[quotient, b, a])
    }

    /// Long division of the mantissas, many bits a round. Every step is exact, so the rounding mode does not matter.
    pub(super) fn remainder(&mut self, x: Value, y: Value) -> Value {
        let ty = self.ty(x);
        if ty == Type::F16 {
            let [x, y] = [x, y].map(|value| self.b.cast(CastOp::FpExt, Type::F32, value));
            let wide = self.remainder(x, y);
            return self.b.cast(CastOp::FpTrunc, ty, wide);
        }
        let (round_bits, steps) = if ty == Type::F32 { (18, 0) } else { (46, 2) };
        let [x_size, y_size] = [x, y].map(|value| self.float(FloatOp::Abs, value));
        let ((divisor, y_exponent), (mantissa, x_exponent)) = (self.frexp(y_size), self.frexp(x_size));
        let reciprocal = self.refined_reciprocal(divisor, steps);
        let distance = self.sub(x_exponent, y_exponent);
        let [rest, _] = self.repeat([mantissa, distance], |s, [rest, distance]| {
            let shift = s.smin(distance, round_bits);
            let rest = s.ldexp(rest, shift);
            let estimate = s.fmul(rest, reciprocal);
            let digit = s.float(FloatOp::RoundEven, estimate);
            let next = [s.residual(rest, digit, divisor), s.sub(distance, shift)];
            (next, s.icmp(IntCond::Eq, next[1], 0))
        });
        let (is_negative, wrapped) = (self.fcmp(FloatCond::LT, rest, 0.0), self.fadd(rest, divisor));
        let rest = self.select(is_negative, wrapped, rest);
        let reduced = self.ldexp(rest, y_exponent);
        let (is_small, whole) = (self.fcmp(FloatCond::LT, x_size, y_size), self.float(FloatOp::Canonicalize, x));
        let size = self.select(is_small, whole, reduced);
        let result = self.copysign(size, x);
        let (x_is_finite, y_is_zero_or_nan) = (self.is_class(x, class::FINITE), self.fcmp(NE.complement(), y, 0.0));
        let result = self.select(y_is_zero_or_nan, quiet_nan(ty), result);
        let nan = self.like(x, quiet_nan(ty));
        self.select(x_is_finite, result, nan)
    }
}
