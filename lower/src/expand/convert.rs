//! Conversions that have no instruction.
//!
//! Where one goes through another type, the first step "rounds to odd": it cuts bits off and sets the last bit that it
//! keeps if any were lost. The second step then rounds, in any mode, as if it saw the whole value.

use wavelift_ir::{CastOp, Denormal, FloatCond, FloatOp, IntCond, Op, Rounding, Type, TypeMode, UnaryOp, Value};

use super::Sweep;
use super::build::{GE, NE, class, power_of_two};

impl Sweep<'_> {
    pub(super) fn convert(&mut self, op: CastOp, to: Type, x: Value) -> Value {
        match op {
            CastOp::FpExt => self.extend(to, x),
            CastOp::FpTrunc => self.narrow(to, x),
            CastOp::SiToFp | CastOp::UiToFp => self.integer_to_float(to, x, op == CastOp::SiToFp),
            _ => self.float_to_integer(op, to, x),
        }
    }

    fn extend(&mut self, to: Type, x: Value) -> Value {
        if self.ty(x) == Type::F16 {
            let single = self.b.cast(CastOp::FpExt, Type::F32, x);
            return self.b.cast(CastOp::FpExt, to, single);
        }
        let (single, input) = self.read_bfloat(x);
        let own = self.b.mode.f32;
        let flushes_result = own.output != Denormal::Ieee && self.usage(self.current).is_read_unflushed;
        // Where the result is flushed anyway, how the input is read makes no difference.
        let input =
            if to == Type::F32 && own.output == Denormal::PreserveSign && flushes_result { own.input } else { input };
        self.with_mode_of(Type::F32, TypeMode { input, ..own }, |s| match to {
            Type::F32 if input == Denormal::Ieee && !flushes_result => single,
            Type::F32 => s.float(FloatOp::Canonicalize, single),
            _ => s.b.cast(CastOp::FpExt, to, single),
        })
    }

    fn narrow(&mut self, to: Type, x: Value) -> Value {
        match (self.ty(x), to) {
            (Type::F32, _) => {
                let input = self.b.mode.f32.input;
                let read = match input {
                    Denormal::Ieee => x,
                    // A canonicalize might flush because of the results' field.
                    Denormal::Dynamic => {
                        let (is_zero, zero) = (self.fcmp(FloatCond::EQ, x, 0.0), self.like(x, 0.0));
                        let zero = self.copysign(zero, x);
                        self.select(is_zero, zero, x)
                    }
                    _ => self.float(FloatOp::Canonicalize, x),
                };
                self.round_to_bfloat(read, input != Denormal::PreserveSign)
            }
            (_, Type::F32) => {
                // Sources disagree on which rounding field this instruction reads.
                let mode = TypeMode { rounding: self.b.mode.f32.rounding, ..self.b.mode.f16_f64 };
                self.with_mode_of(Type::F64, mode, |s| s.native(Op::Cast(CastOp::FpTrunc), to, &[x]))
            }
            (_, Type::F16) => self.double_to_half(x),
            _ => {
                let odd = self.double_to_odd_single(x);
                self.round_to_bfloat(odd, true)
            }
        }
    }

    fn double_to_half(&mut self, mut x: Value) -> Value {
        if self.b.mode.f16_f64.rounding != Rounding::Nearest {
            // Outside the range of f32 the first step would round by the wrong field.
            let magnitude = self.float(FloatOp::Abs, x);
            let (is_tiny, is_nonzero) = (self.fcmp(FloatCond::LT, magnitude, power_of_two(-30)), self.fcmp(NE, x, 0.0));
            let (is_huge, is_finite) = (self.fcmp(GE, magnitude, power_of_two(20)), self.is_class(x, class::FINITE));
            let (is_tiny, is_huge) = (self.and(is_tiny, is_nonzero), self.and(is_huge, is_finite));
            let magnitude = self.select(is_tiny, power_of_two(-30), magnitude);
            let magnitude = self.select(is_huge, power_of_two(20), magnitude);
            x = self.copysign(magnitude, x);
        }
        let (low, high) = self.halves(x);
        let sticky = self.umin(low, 1);
        let sticky = self.shl(sticky, 31);
        let odd = self.join(Type::F64, sticky, high);
        let single = self.b.cast(CastOp::FpTrunc, Type::F32, odd);
        self.b.cast(CastOp::FpTrunc, Type::F16, single)
    }

    /// Converts in whatever rounding mode holds, then looks at which way that went.
    fn double_to_odd_single(&mut self, x: Value) -> Value {
        let keeping = TypeMode { input: Denormal::Ieee, output: Denormal::Ieee, ..self.b.mode.f32 };
        let (single, back) = self.with_mode_of(Type::F32, keeping, |s| {
            let single = s.b.cast(CastOp::FpTrunc, Type::F32, x);
            (single, s.b.cast(CastOp::FpExt, Type::F64, single))
        });
        let [size, rounded_size] = [x, back].map(|value| self.float(FloatOp::Abs, value));
        let (grew, is_inexact) = (self.fcmp(FloatCond::GT, rounded_size, size), self.fcmp(NE, back, x));
        let [grew, is_inexact] = [grew, is_inexact].map(|bit| self.b.cast(CastOp::ZExt, Type::I32, bit));
        let bits = self.bits(single);
        let truncated = self.sub(bits, grew);
        let odd = self.or(truncated, is_inexact);
        self.b.bitcast(Type::F32, odd)
    }

    fn integer_to_float(&mut self, to: Type, mut x: Value, signed: bool) -> Value {
        let op = if signed { CastOp::SiToFp } else { CastOp::UiToFp };
        let is_wide = self.ty(x) == Type::I64;
        let bits = if is_wide || to == Type::BF16 { self.significant_bits(x, signed) } else { 0 };
        let mut exponent = None;
        if bits <= 32 - u32::from(signed) {
            x = self.b.resize(Type::I32, x, false);
        } else if to == Type::F64 {
            return self.qword_by_halves(Type::F64, x, signed);
        } else {
            let normalized = self.leading_dword(x, signed);
            (x, exponent) = (normalized.0, Some(normalized.1));
        }
        if to == Type::F64 {
            return self.b.cast(op, to, x);
        }
        if to == Type::BF16 && bits > 24 {
            x = self.odd_24_bits(x, signed);
        }
        // An integer that f32 must round is far beyond the range of f16.
        let single = self.b.cast(op, Type::F32, x);
        let single = exponent.map_or(single, |exponent| self.ldexp(single, exponent));
        if to == Type::BF16 { self.round_to_bfloat(single, false) } else { self.b.cast(CastOp::FpTrunc, to, single) }
    }

    /// Correctly rounded in f64; in f32, 2 ulp off at most.
    pub(super) fn qword_by_halves(&mut self, to: Type, x: Value, signed: bool) -> Value {
        let (low, high) = self.halves(x);
        let high = self.b.cast(if signed { CastOp::SiToFp } else { CastOp::UiToFp }, to, high);
        let low = self.b.cast(CastOp::UiToFp, to, low);
        self.fma(high, power_of_two(32), low)
    }

    /// The first 32 significant bits of an i64, rounded to odd, and the power of two that they stand for.
    fn leading_dword(&mut self, x: Value, signed: bool) -> (Value, Value) {
        let (low, mut high) = self.halves(x);
        if signed {
            let (sign, one) = (self.sign_mask(high), self.like(high, 1));
            let below_sign = self.b.push(Op::FunnelLeft, Type::I32, &[high, low, one]);
            high = self.xor(below_sign, sign);
        }
        let shift = self.unary(UnaryOp::LeadingZeros, high);
        let wide_shift = self.widen(shift);
        let shifted = self.shl(x, wide_shift);
        let (lost, kept) = self.halves(shifted);
        let (sticky, whole) = (self.umin(lost, 1), self.like(shift, 32));
        (self.or(kept, sticky), self.sub(whole, shift))
    }

    /// Rounds away the low byte, to odd, if the value would not fit an f32.
    fn odd_24_bits(&mut self, x: Value, signed: bool) -> Value {
        let magnitude = if signed { self.unary(UnaryOp::Abs, x) } else { x };
        let is_large = self.icmp(IntCond::Ugt, magnitude, 1 << 24);
        let low = self.and(x, 0xff);
        let sticky = self.add(low, 0xff);
        let odd = self.or(x, sticky);
        let odd = self.and(odd, !0xff);
        self.select(is_large, odd, x)
    }

    /// The instructions that give 32 bits saturate, and turn NaN into 0.
    fn float_to_integer(&mut self, op: CastOp, to: Type, x: Value) -> Value {
        let signed = matches!(op, CastOp::FpToSi | CastOp::FpToSiSat);
        let saturates = matches!(op, CastOp::FpToSiSat | CastOp::FpToUiSat);
        let from = self.ty(x);
        let x = match from {
            Type::F16 => self.b.cast(CastOp::FpExt, Type::F32, x),
            Type::BF16 => self.bfloat_bits_as_f32(x),
            _ => x,
        };
        if to == Type::I32 || from == Type::F16 && !saturates {
            let dword = self.b.cast(op, Type::I32, x);
            return self.b.resize(to, dword, signed);
        }
        let mut result = if signed { self.float_to_signed_qword(x) } else { self.float_to_unsigned_qword(x) };
        if saturates {
            let is_over = self.fcmp(GE, x, power_of_two(if signed { 63 } else { 64 }));
            result = self.select(is_over, if signed { i128::from(i64::MAX) } else { -1 }, result);
        }
        if saturates && signed {
            let is_under = self.fcmp(FloatCond::LT, x, -power_of_two(63));
            result = self.select(is_under, i128::from(i64::MIN), result);
        }
        result
    }

    fn float_to_signed_qword(&mut self, x: Value) -> Value {
        if self.ty(x) == Type::F64 {
            let whole = self.float(FloatOp::Trunc, x);
            return self.split_into_dwords(whole, FloatOp::Floor, CastOp::FpToSiSat);
        }
        // The low dword of a negative number would not fit an f32.
        let (magnitude, bits) = (self.float(FloatOp::Abs, x), self.bits(x));
        let (magnitude, sign) = (self.float_to_unsigned_qword(magnitude), self.sign_mask(bits));
        let sign = self.join(Type::I64, sign, sign);
        self.negate_by_mask(magnitude, sign)
    }

    /// Gives 0 for a negative number or a NaN.
    pub(super) fn float_to_unsigned_qword(&mut self, x: Value) -> Value {
        self.split_into_dwords(x, FloatOp::Trunc, CastOp::FpToUiSat)
    }

    fn split_into_dwords(&mut self, x: Value, round_high: FloatOp, convert_high: CastOp) -> Value {
        let scaled = self.fmul(x, power_of_two(-32));
        let high = self.float(round_high, scaled);
        let low = self.fma(high, -power_of_two(32), x);
        let (low, high) = (self.b.cast(CastOp::FpToUiSat, Type::I32, low), self.b.cast(convert_high, Type::I32, high));
        self.join(Type::I64, low, high)
    }
}
