//! bf16 arithmetic, done in f32 but in the mode of f16 and f64.
//!
//! The two types have the same range, so the f32 fields are set to bf16's mode, except that results are kept where one
//! may yet round up to a normal number. A `dynamic` mode cannot be copied from one field to another, so it is found out
//! by trying it on f16 and f64 operations.

use smallvec::SmallVec;
use wavelift_ir::{CastOp, Denormal, Error, Flags, FloatCond, FloatOp, IntCond, Op, Rounding, Type, TypeMode, Value};

use super::Sweep;
use super::build::{class, power_of_two};
use super::facts::can_give_denormal;

const SIGN: i128 = 0x8000_0000;

impl Sweep<'_> {
    pub(super) fn bfloat(&mut self, op: Op, ty: Type, args: &[Value]) -> Result<Value, Error> {
        use FloatOp::*;
        let own = self.b.mode.f16_f64;
        let mut wide = SmallVec::<[Value; 3]>::new();
        let mut input = Denormal::Ieee;
        for &arg in args {
            let (arg, mode) = if self.ty(arg) == Type::BF16 { self.read_bfloat(arg) } else { (arg, input) };
            wide.push(arg);
            input = mode;
        }
        let wide_ty = if ty == Type::BF16 { Type::F32 } else { ty };
        let mut may_be_denormal = can_give_denormal(op, Type::BF16, own.input);
        // The denormal result of a sum is a bf16 already, so f32 may flush it.
        let both_flush = [own.output, self.b.mode.f32.output] == [Denormal::PreserveSign; 2];
        may_be_denormal &= !(both_flush && matches!(op, Op::Float(Add | Sub | Canonicalize)));
        let output = if may_be_denormal { Denormal::Ieee } else { self.b.mode.f32.output };
        let compute = |s: &mut Self, rounding| {
            let mode = TypeMode { input, output, rounding };
            s.with_mode_of(Type::F32, mode, |s| s.in_hardware_mode(op, wide_ty, &wide))
        };
        let rounds = matches!(op, Op::Float(Add | Sub | Mul | Div | Fma | Sqrt | Ldexp));
        let is_approximate = matches!(op, Op::Float(Exp | Exp2 | Exp10 | Log | Log2 | Log10 | Sin | Cos | Pow));
        // Rounding twice to nearest is harmless after every operation but an FMA.
        let needs_odd = own.rounding == Rounding::Dynamic
            || own.rounding == Rounding::Nearest && op == Op::Float(Fma) && !self.flags.contains(Flags::AFN);
        let result = match op {
            Op::Float(Rint) if own.rounding == Rounding::Dynamic => {
                let double = self.convert(CastOp::FpExt, Type::F64, args[0]);
                let whole = self.rint(double);
                self.b.cast(CastOp::FpTrunc, Type::F32, whole)
            }
            _ if rounds && needs_odd => {
                let bounds = [compute(self, Rounding::Down)?, compute(self, Rounding::Up)?];
                self.odd_of(bounds)
            }
            _ if rounds || op == Op::Float(Rint) => compute(self, own.rounding)?,
            _ => compute(self, self.b.mode.f32.rounding)?,
        };
        Ok(match ty {
            Type::BF16 if rounds || is_approximate => self.round_to_bfloat(result, may_be_denormal),
            Type::BF16 => {
                let bits = self.bits(result);
                self.write_bfloat(bits, may_be_denormal)
            }
            _ => result,
        })
    }

    /// Of a result rounded down and up, the one that is odd. An exact zero gets the sign that the mode gives it.
    fn odd_of(&mut self, [low, high]: [Value; 2]) -> Value {
        let (low_bits, high_bits) = (self.bits(low), self.bits(high));
        let last_bit = self.and(low_bits, 1);
        let mut takes_low = self.icmp(IntCond::Ne, last_bit, 0);
        if self.b.mode.f16_f64.rounding == Rounding::Dynamic {
            let one = self.constant(Type::F16, 1.0);
            let zero = self.fsub(one, one);
            let (rounds_down, is_zero) =
                (self.is_class(zero, class::NEGATIVE_ZERO), self.icmp(IntCond::Eq, high_bits, 0));
            let is_negative_zero = self.and(rounds_down, is_zero);
            takes_low = self.or(takes_low, is_negative_zero);
        }
        self.select(takes_low, low, high)
    }

    pub(super) fn bfloat_bits_as_f32(&mut self, x: Value) -> Value {
        if let Some(bits) = self.b.func.as_constant(x) {
            return self.b.func.constant(Type::F32, bits << 16);
        }
        let bits = self.bits(x);
        let bits = self.b.cast(CastOp::ZExt, Type::I32, bits);
        let bits = self.shl(bits, 16);
        self.b.bitcast(Type::F32, bits)
    }

    /// `x` as an f32, and how an f32 operation must read it.
    pub(super) fn read_bfloat(&mut self, x: Value) -> (Value, Denormal) {
        let single = self.bfloat_bits_as_f32(x);
        if self.b.mode.f16_f64.input != Denormal::Dynamic {
            return (single, self.b.mode.f16_f64.input);
        }
        let denormal = self.constant(Type::F16, 1);
        let (flushes, bits) = (self.fcmp(FloatCond::EQ, denormal, 0.0), self.bits(single));
        let bits = self.flush_bits(bits, Some(flushes));
        (self.b.bitcast(Type::F32, bits), Denormal::Ieee)
    }

    /// Leaves only the sign of an f32 denormal; always, or if `condition` holds.
    fn flush_bits(&mut self, bits: Value, condition: Option<Value>) -> Value {
        let single = self.b.bitcast(Type::F32, bits);
        let is_denormal = self.is_class(single, class::DENORMAL);
        let flushes = condition.map_or(is_denormal, |condition| self.and(is_denormal, condition));
        let sign = self.and(bits, SIGN);
        self.select(flushes, sign, bits)
    }

    /// The high half of `bits`, flushed if the mode says so.
    fn write_bfloat(&mut self, mut bits: Value, may_be_denormal: bool) -> Value {
        match self.b.mode.f16_f64.output {
            Denormal::PreserveSign if may_be_denormal => bits = self.flush_bits(bits, None),
            Denormal::Dynamic if may_be_denormal => {
                let smallest = self.constant(Type::F16, power_of_two(-14));
                let half = self.fmul(smallest, 0.5);
                let flushes = self.is_class(half, class::ZERO);
                bits = self.flush_bits(bits, Some(flushes));
            }
            _ => {}
        }
        let high = self.lshr(bits, 16);
        let half = self.b.cast(CastOp::Trunc, Type::I16, high);
        self.b.bitcast(Type::BF16, half)
    }

    /// Rounds an f32, denormal or not.
    pub(super) fn round_to_bfloat(&mut self, x: Value, may_be_denormal: bool) -> Value {
        let own = self.b.mode.f16_f64;
        if self.decide("rounding to bf16", Type::BF16, self.case(Type::BF16).native_bfloat_rounding()) {
            let rounded = self.b.cast(CastOp::FpTrunc, Type::BF16, x);
            if own.output == Denormal::Ieee || !may_be_denormal {
                return rounded;
            }
            let single = self.bfloat_bits_as_f32(rounded);
            let bits = self.bits(single);
            return self.write_bfloat(bits, true);
        }
        let bits = self.bits(x);
        let rounded = match own.rounding {
            Rounding::Zero => bits,
            Rounding::Nearest => {
                let high = self.lshr(bits, 16);
                let last_bit = self.and(high, 1);
                let biased = self.add(bits, last_bit);
                self.add(biased, 0x7fff)
            }
            Rounding::Up | Rounding::Down => {
                let grows = self.icmp(if own.rounding == Rounding::Up { IntCond::Sge } else { IntCond::Slt }, bits, 0);
                let bias = self.choose(Type::I32, grows, 0xffff, 0);
                self.add(bits, bias)
            }
            Rounding::Dynamic => self.round_bits_dynamically(bits),
        };
        let is_nan = self.fcmp(FloatCond::UNORDERED, x, x);
        let rounded = self.select(is_nan, 0x7fff_0000, rounded);
        self.write_bfloat(rounded, may_be_denormal)
    }

    /// Lets an f64 add do the rounding: beside 2^68, whose ulp is 2^16, the low half of `bits` is a fraction.
    fn round_bits_dynamically(&mut self, bits: Value) -> Value {
        let (sign, zero) = (self.and(bits, SIGN), self.like(bits, 0));
        let number = self.b.cast(CastOp::UiToFp, Type::F64, bits);
        let high = self.or(sign, i128::from(power_of_two(68).to_bits() >> 32));
        let bias = self.join(Type::F64, zero, high);
        let number = self.copysign(number, bias);
        let sum = self.fadd(number, bias);
        let (low, _) = self.halves(sum);
        self.shl(low, 16)
    }
}
