//! Exponentials, logarithms, sine, cosine and powers. `docs/floating-point.md` gives their error bounds.

use std::f64::consts::{FRAC_1_PI, LN_2, LOG2_10, LOG2_E, LOG10_2};

use wavelift_ir::{CastOp, Error, FloatCond, FloatOp, Intrinsic, Type, Value};

use super::Sweep;
use super::build::{NE, class, power_of_two};
use super::float::quiet_nan;
use crate::policy::Elementary;

const TURNS_PER_RADIAN: f64 = FRAC_1_PI / 2.0;

/// A positive constant as the sum of two positive f32, so that an infinite factor makes no NaN.
fn split(constant: f64) -> (f64, f64) {
    let high = f64::from_bits(constant.to_bits() >> 29 << 29);
    (high, constant - high)
}

impl Sweep<'_> {
    pub(super) fn elementary(&mut self, op: FloatOp, args: &[Value]) -> Result<Value, Error> {
        let (x, ty) = (args[0], self.ty(args[0]));
        Ok(match (op, ty) {
            (_, Type::F64) => {
                let name = format!("{op:?}").to_lowercase();
                let message = format!("`{name}` on f64 has no instruction; link a math library and call its function");
                return Err(Error::unsupported(self.b.loc, message));
            }
            (FloatOp::Exp2, _) => self.exp2(x),
            (FloatOp::Log2, _) => self.log2(x),
            (_, Type::F16) => {
                let [x, y] = [x, args[args.len() - 1]].map(|arg| self.b.cast(CastOp::FpExt, Type::F32, arg));
                let wide = self.elementary(op, &[x, y])?;
                self.b.cast(CastOp::FpTrunc, ty, wide)
            }
            (FloatOp::Exp, _) => self.exp(x, LOG2_E),
            (FloatOp::Exp10, _) => self.exp(x, LOG2_10),
            (FloatOp::Log, _) => self.log(x, LN_2),
            (FloatOp::Log10, _) => self.log(x, LOG10_2),
            (FloatOp::Sin, _) => self.sine(Intrinsic::Sin, x),
            (FloatOp::Cos, _) => self.sine(Intrinsic::Cos, x),
            _ => self.power(x, args[1]),
        })
    }

    fn exp2(&mut self, x: Value) -> Value {
        let ty = self.ty(x);
        if !self.decide("exp2", ty, self.case(ty).exp2()) {
            return self.hardware(Intrinsic::Exp2, &[x]);
        }
        // Just above the denormals, the instruction's error could still take a result down among them.
        let is_small = self.fcmp(FloatCond::LT, x, -125.0);
        let offset = self.choose(ty, is_small, 64.0, 0.0);
        let raised = self.fadd(x, offset);
        let power = self.hardware(Intrinsic::Exp2, &[raised]);
        self.scale_if(power, is_small, -64)
    }

    fn log2(&mut self, x: Value) -> Value {
        let ty = self.ty(x);
        if !self.decide("log2", ty, self.case(ty).log2(self.may_be_denormal(x))) {
            return self.hardware(Intrinsic::Log2, &[x]);
        }
        let is_denormal = self.fcmp(FloatCond::LT, x, power_of_two(-126));
        let scaled = self.scale_if(x, is_denormal, 32);
        let log = self.hardware(Intrinsic::Log2, &[scaled]);
        // Adding -0 and +0 would give -0 when rounding down, so the sum is chosen rather than the addend.
        let lowered = self.fsub(log, 32.0);
        self.select(is_denormal, lowered, log)
    }

    /// `x * constant` as an integer and a fraction of about a half at most, to twice the precision of an f32.
    fn whole_and_fraction(&mut self, x: Value, constant: f64) -> (Value, Value) {
        let (high, low) = split(constant);
        let product = self.fmul(x, high);
        let whole = self.float(FloatOp::RoundEven, product);
        let minus_whole = self.float(FloatOp::Neg, whole);
        let fraction = self.fma(x, high, minus_whole);
        (whole, self.fma(x, low, fraction))
    }

    fn exp(&mut self, x: Value, log2_of_base: f64) -> Value {
        if self.decide("exp", Type::F32, self.case(Type::F32).elementary()) == Elementary::Short {
            let exponent = self.fmul(x, log2_of_base);
            return self.exp2(exponent);
        }
        let (whole, fraction) = self.whole_and_fraction(x, log2_of_base);
        // Far out of range the fraction means nothing, and `x` itself gives the zero or the infinity.
        let magnitude = self.float(FloatOp::Abs, x);
        let is_far = self.fcmp(FloatCond::GT, magnitude, 256.0);
        let fraction = self.select(is_far, x, fraction);
        let power = self.hardware(Intrinsic::Exp2, &[fraction]);
        let exponent = self.b.cast(CastOp::FpToSiSat, Type::I32, whole);
        self.ldexp(power, exponent)
    }

    fn log(&mut self, x: Value, log_of_two: f64) -> Value {
        let log2 = self.log2(x);
        if self.decide("log", Type::F32, self.case(Type::F32).elementary()) == Elementary::Short {
            return self.fmul(log2, log_of_two);
        }
        let (high, low) = split(log_of_two);
        let tail = self.fmul(log2, low);
        self.fma(log2, high, tail)
    }

    fn sine(&mut self, intrinsic: Intrinsic, x: Value) -> Value {
        let topic = if intrinsic == Intrinsic::Sin { "sin" } else { "cos" };
        if self.decide(topic, Type::F32, self.case(Type::F32).elementary()) == Elementary::Short {
            let turns = self.fmul(x, TURNS_PER_RADIAN);
            return self.hardware(intrinsic, &[turns]);
        }
        let magnitude = self.float(FloatOp::Abs, x);
        let is_huge = self.fcmp(FloatCond::GT, magnitude, power_of_two(20));
        let [turns] = self.branch(is_huge, |s, is_huge| {
            [if is_huge { s.turns_of_huge(x) } else { s.whole_and_fraction(x, TURNS_PER_RADIAN).1 }]
        });
        let result = self.hardware(intrinsic, &[turns]);
        if intrinsic == Intrinsic::Cos {
            return result;
        }
        let (is_own_sine, canonical) =
            (self.fcmp(FloatCond::LT, magnitude, power_of_two(-12)), self.float(FloatOp::Canonicalize, x));
        self.select(is_own_sine, canonical, result)
    }

    /// The fraction of a turn in `x` radians. `trig_preop` gives 2/pi in pieces, less the bits that make whole turns.
    fn turns_of_huge(&mut self, x: Value) -> Value {
        let wide = self.b.cast(CastOp::FpExt, Type::F64, x);
        let magnitude = self.float(FloatOp::Abs, wide);
        let [high, low] = [0, 1].map(|piece| {
            let piece = self.constant(Type::I32, piece);
            self.hardware(Intrinsic::TrigPreop, &[magnitude, piece])
        });
        let quarter = self.fmul(wide, 0.25);
        let product = self.fmul(quarter, high);
        let whole = self.float(FloatOp::RoundEven, product);
        let minus_whole = self.float(FloatOp::Neg, whole);
        let turns = self.fma(quarter, high, minus_whole);
        let turns = self.fma(quarter, low, turns);
        let whole = self.float(FloatOp::RoundEven, turns);
        let turns = self.fsub(turns, whole);
        self.b.cast(CastOp::FpTrunc, Type::F32, turns)
    }

    fn power(&mut self, x: Value, y: Value) -> Value {
        let magnitude = self.float(FloatOp::Abs, x);
        let log = self.log2(magnitude);
        let exponent = self.fmul(y, log);
        let (y_is_zero, is_unit) = (self.fcmp(FloatCond::EQ, y, 0.0), self.fcmp(FloatCond::EQ, magnitude, 1.0));
        let is_one = self.or(y_is_zero, is_unit);
        let size = self.exp2(exponent);
        let size = self.select(is_one, 1.0, size);

        let whole = self.float(FloatOp::Trunc, y);
        let half = self.fmul(whole, 0.5);
        let whole_half = self.float(FloatOp::Trunc, half);
        let (is_whole, whole_is_odd) = (self.fcmp(FloatCond::EQ, y, whole), self.fcmp(NE, half, whole_half));
        let (is_odd, signed) = (self.and(is_whole, whole_is_odd), self.copysign(size, x));
        let result = self.select(is_odd, signed, size);

        let (is_negative, is_finite) = (self.fcmp(FloatCond::LT, x, 0.0), self.is_class(x, class::FINITE));
        let (needs_whole, is_broken) = (self.and(is_negative, is_finite), self.xor(is_whole, 1));
        let is_undefined = self.and(needs_whole, is_broken);
        self.select(is_undefined, quiet_nan(Type::F32), result)
    }
}
