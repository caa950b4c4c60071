//! Integer division and remainder, from the float reciprocal.
//!
//! The bounds below allow every float step a whole ulp of error and meet no denormal, so the sequences run in whatever
//! mode surrounds them. A quotient and its remainder expand to the same instructions, for value numbering to share, and
//! all work on the divisor alone comes first, for hoisting to lift.

use wavelift_ir::{BinaryOp, CastOp, FloatCond, FloatOp, IntCond, Intrinsic, Type, UnaryOp, Value};
use wavelift_isa::Op as Opcode;

use super::Sweep;
use super::build::power_of_two;

/// A 64-bit division branches, which hides it from value numbering; so the expander remembers it.
pub(super) struct WideDivision {
    key: ([Value; 2], bool),
    results: [Value; 2],
}

const REMEMBERED_DIVISIONS: usize = 16;

impl Sweep<'_> {
    pub(super) fn int_division(&mut self, op: BinaryOp, [x, y]: [Value; 2]) -> Value {
        let ty = self.ty(x);
        let may_be_negative = [x, y].iter().any(|&value| self.significant_bits(value, false) == ty.bits());
        let signed = matches!(op, BinaryOp::SDiv | BinaryOp::SRem) && may_be_negative;
        let key = ([x, y], signed);
        let remembered = self.state.wide_divisions.iter().find(|division| division.key == key);
        let results = remembered.map(|division| division.results).unwrap_or_else(|| {
            let results = self.quotient_and_remainder(x, y, signed);
            if ty == Type::I64 {
                self.state.wide_divisions.truncate(REMEMBERED_DIVISIONS);
                self.state.wide_divisions.insert(0, WideDivision { key, results });
            }
            results
        });
        results[usize::from(matches!(op, BinaryOp::URem | BinaryOp::SRem))]
    }

    fn remainder_of(&mut self, x: Value, y: Value, quotient: Value) -> Value {
        let product = self.mul(quotient, y);
        self.sub(x, product)
    }

    fn quotient_and_remainder(&mut self, x: Value, y: Value, signed: bool) -> [Value; 2] {
        let ty = self.ty(x);
        let bits = [x, y].map(|value| self.significant_bits(value, signed));
        // A signed quotient needs a bit more than its dividend: -2^30 / -1.
        let fits_dword = bits.iter().all(|&bits| bits <= if signed { 30 } else { 32 });
        let [x, y] = [x, y].map(|value| self.b.resize(if fits_dword { Type::I32 } else { ty }, value, false));
        let magnitude = |s: &mut Self, value| match s.ty(value) {
            _ if !signed => value,
            Type::I32 => s.unary(UnaryOp::Abs, value),
            _ => s.wide_unary(UnaryOp::Abs, value),
        };
        let (divisor, dividend) = (magnitude(self, y), magnitude(self, x));
        let [mut quotient, mut remainder] = if self.ty(x) == Type::I32 {
            self.divide_dwords(dividend, divisor, bits)
        } else if bits.iter().all(|&bits| bits < 32) {
            self.divide_low_dwords(dividend, divisor, bits)
        } else {
            self.divide_qwords(dividend, divisor)
        };
        if signed {
            let (x_sign, y_sign) = (self.sign_mask(x), self.sign_mask(y));
            let sign = self.xor(x_sign, y_sign);
            (quotient, remainder) = (self.negate_by_mask(quotient, sign), self.negate_by_mask(remainder, x_sign));
        }
        [quotient, remainder].map(|value| self.b.resize(ty, value, signed))
    }

    /// Each operand is at most two to the power of its entry in `bits`.
    fn divide_dwords(&mut self, x: Value, y: Value, bits: [u32; 2]) -> [Value; 2] {
        let float_y = self.b.cast(CastOp::UiToFp, Type::F32, y);
        let reciprocal = self.hardware(Intrinsic::Rcp, &[float_y]);
        let quotient = if bits[0] <= 20 {
            // (x + 1/2) / y is further from any integer than 3.5 ulp of error can carry it.
            let float_x = self.b.cast(CastOp::UiToFp, Type::F32, x);
            let centred = self.fadd(float_x, 0.5);
            let estimate = self.fmul(centred, reciprocal);
            self.b.cast(CastOp::FpToUiSat, Type::I32, estimate)
        } else if bits[0].max(bits[1]) <= 24 {
            self.divide_exact_floats(x, float_y, reciprocal)
        } else {
            return self.divide_by_fixed_point(x, y, reciprocal);
        };
        self.b.func.values[quotient].leading_zeros = 31 - bits[0] as u8;
        [quotient, self.remainder_of(x, y, quotient)]
    }

    /// Both operands fit a float, so remainders are exact. Two estimates give the nearest quotient.
    fn divide_exact_floats(&mut self, x: Value, y: Value, reciprocal: Value) -> Value {
        let mut remainder = self.b.cast(CastOp::UiToFp, Type::F32, x);
        let [coarse, fine] = [FloatOp::Trunc, FloatOp::RoundEven].map(|rounding| {
            let estimate = self.fmul(remainder, reciprocal);
            let part = self.float(rounding, estimate);
            remainder = self.residual(remainder, part, y);
            part
        });
        let nearest = self.fadd(coarse, fine);
        let nearest = self.b.cast(CastOp::FpToUiSat, Type::I32, nearest);
        let is_over = self.fcmp(FloatCond::LT, remainder, 0.0);
        let excess = self.b.cast(CastOp::ZExt, Type::I32, is_over);
        self.sub(nearest, excess)
    }

    /// From an underestimate of 2^width / y, one Newton step for each dword comes within 2 of it. The quotient is then
    /// at most 2 short.
    fn divide_by_fixed_point(&mut self, x: Value, y: Value, reciprocal: Value) -> [Value; 2] {
        let width = self.ty(x).bits();
        let scaled = self.fmul(reciprocal, power_of_two(width as i32) * (1.0 - power_of_two(-20)));
        let mut inverse = match width {
            32 => self.b.cast(CastOp::FpToUiSat, Type::I32, scaled),
            _ => self.float_to_unsigned_qword(scaled),
        };
        let minus_y = self.negate(y);
        for _ in 0..width / 32 {
            let error = self.mul(minus_y, inverse);
            let step = self.mul_high(inverse, error, false);
            inverse = self.add(inverse, step);
        }
        let quotient = self.mul_high(x, inverse, false);
        let estimate = [quotient, self.remainder_of(x, y, quotient)];
        let closer = self.correct(estimate, y);
        self.correct(closer, y)
    }

    fn correct(&mut self, [quotient, remainder]: [Value; 2], y: Value) -> [Value; 2] {
        let is_short = self.icmp(IntCond::Uge, remainder, y);
        let (more, less) = (self.add(quotient, 1), self.sub(remainder, y));
        [self.select(is_short, more, quotient), self.select(is_short, less, remainder)]
    }

    fn divide_low_dwords(&mut self, x: Value, y: Value, bits: [u32; 2]) -> [Value; 2] {
        let [x, y] = [x, y].map(|value| self.b.cast(CastOp::Trunc, Type::I32, value));
        self.divide_dwords(x, y, bits).map(|value| self.widen(value))
    }

    fn divide_qwords(&mut self, x: Value, y: Value) -> [Value; 2] {
        let both = self.or(x, y);
        let (_, high) = self.halves(both);
        let is_wide = self.icmp(IntCond::Ne, high, 0);
        self.branch(
            is_wide,
            |s, is_wide| if is_wide { s.divide_wide(x, y) } else { s.divide_low_dwords(x, y, [32; 2]) },
        )
    }

    fn divide_wide(&mut self, x: Value, y: Value) -> [Value; 2] {
        if self.target.latency(Opcode::VFmaF64) <= self.target.latency(Opcode::VMulHiU32) {
            return self.divide_by_doubles(x, y);
        }
        let float_y = self.qword_by_halves(Type::F32, y, false);
        let reciprocal = self.hardware(Intrinsic::Rcp, &[float_y]);
        self.divide_by_fixed_point(x, y, reciprocal)
    }

    /// A reciprocal that is low by at most 2^-48 leaves the quotient 17 bits short; a second round leaves it 1 short.
    fn divide_by_doubles(&mut self, x: Value, y: Value) -> [Value; 2] {
        let float_y = self.qword_by_halves(Type::F64, y, false);
        let reciprocal = self.refined_reciprocal(float_y, 2);
        let reciprocal = self.fmul(reciprocal, 1.0 - power_of_two(-49));

        let float_x = self.qword_by_halves(Type::F64, x, false);
        let estimate = self.fmul(float_x, reciprocal);
        let coarse = self.float_to_unsigned_qword(estimate);
        let remainder = self.remainder_of(x, y, coarse);

        let float_remainder = self.qword_by_halves(Type::F64, remainder, false);
        let estimate = self.fmul(float_remainder, reciprocal);
        let fine = self.b.cast(CastOp::FpToUiSat, Type::I32, estimate);
        let fine = self.widen(fine);
        let estimate = [self.add(coarse, fine), self.remainder_of(remainder, y, fine)];
        self.correct(estimate, y)
    }
}
