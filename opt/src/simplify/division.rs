//! Division by constants, as multiplication by a rounded reciprocal (Granlund and Montgomery).

use wavelift_ir::BinaryOp::{self, *};
use wavelift_ir::analysis::Bits;
use wavelift_ir::{CastOp, Flags, IntCond, Op, Type, Value};

use super::Sweep;

/// The most instructions on the shortest way from a quotient to its dividend.
const LONGEST_QUOTIENT: u32 = 4;

/// The least shift from `least` up, and its multiplier, such that `x * multiplier >> shift` is `x / divisor` for every
/// `x` up to `max`. None if the multiplier would need more than `width` bits.
fn reciprocal(divisor: u64, max: u64, least: u32, width: u32) -> Option<(u64, u32)> {
    let divisor = u128::from(divisor);
    (least..128)
        .map(|shift| ((1u128 << shift) / divisor + 1, shift))
        .take_while(|&(multiplier, _)| multiplier >> width == 0)
        .find(|&(multiplier, shift)| (multiplier * divisor - (1 << shift)) * u128::from(max) < 1 << shift)
        .map(|(multiplier, shift)| (multiplier as u64, shift))
}

impl Sweep<'_> {
    pub(super) fn division_rules(&mut self, value: Value, op: BinaryOp, a: Value, b: Value) -> Option<Value> {
        let (ty, signed, is_quotient) = (self.func.ty(a), matches!(op, SDiv | SRem), matches!(op, UDiv | SDiv));
        if signed && self.bits(a).is_non_negative() && self.bits(b).is_non_negative() {
            return Some(self.flagged(if is_quotient { UDiv } else { URem }, a, b, self.flags(value)));
        }
        // The least `i32` over -1 fits only in the wider type.
        if ty == Type::I64
            && let Some(extend) = self.both_fit_half(a, b, signed)
            && (!signed || self.bits(a).min > i32::MIN.into() || self.bits(b).is_non_negative())
        {
            return Some(self.in_half(op, a, b, extend));
        }
        if !signed && self.bits(a).unsigned_max() < self.bits(b).unsigned_min() {
            return Some(if is_quotient { self.int(ty, 0) } else { a });
        }
        // A divisor with a high half is greater than a dividend without one.
        if ty == Type::I64 && !signed && self.bits(a).leading_zeros() >= 32 {
            let (narrow, high) = (self.in_half(op, a, b, CastOp::ZExt), self.binary_imm(LShr, b, 32));
            let zero = self.int(ty, 0);
            let is_narrow = self.emit(Op::ICmp(IntCond::Eq), Type::I1, &[high, zero]);
            return Some(self.select(is_narrow, narrow, if is_quotient { zero } else { a }));
        }
        let shifted_one = self.as_binary(b, Shl).filter(|&(one, _)| self.constant(one) == Some(1));
        let is_power_of_two = shifted_one.is_some() || self.func.as_constant(b).is_some_and(u128::is_power_of_two);
        match (op, shifted_one) {
            (UDiv, Some((_, amount))) => return Some(self.binary(LShr, a, amount)),
            (URem, _) if is_power_of_two => {
                let mask = self.binary_imm(Add, b, -1);
                return Some(self.binary(And, a, mask));
            }
            _ => {}
        }
        let divisor = self.constant(b).filter(|&divisor| divisor != 0)?;
        let is_exact =
            op == SDiv && self.flags(value).contains(Flags::EXACT) && divisor.unsigned_abs().is_power_of_two();
        let quotient = match signed {
            true => self.signed_quotient(a, divisor, is_exact)?,
            false => self.unsigned_quotient(a, divisor as u64 & self.bits(a).mask()),
        };
        // What is built here may have other users, so nothing is learnt from this instruction's own promises.
        let (a_bits, b_bits) = (self.bits(a), self.bits(b));
        let bits_of = |op| Bits::binary(op, Flags::empty(), a_bits, b_bits);
        if !is_exact && self.is_made_from(quotient, a, LONGEST_QUOTIENT) {
            self.state.known.learn(self.func, quotient, bits_of(if signed { SDiv } else { UDiv }));
        }
        if is_quotient {
            return Some(quotient);
        }
        let product = self.binary(Mul, quotient, b);
        let remainder = self.binary(Sub, a, product);
        if self.is_made_from(remainder, a, 1) {
            self.state.known.learn(self.func, remainder, bits_of(op));
        }
        // Later passes could not work this out from the subtraction.
        if self.as_binary(remainder, Sub) == Some((a, product)) {
            self.func.values[remainder].leading_zeros = bits_of(op).leading_zeros() as u8;
        }
        Some(remainder)
    }

    /// Whether `value` is poison whenever `source` is, so that it may lean on what is known of `source`. A rule may
    /// have looked through `source`, and answered with a value that made none of its promises.
    fn is_made_from(&self, value: Value, source: Value, steps: u32) -> bool {
        value == source
            || steps > 0
                && matches!(self.func.op(value), Op::Binary(_) | Op::Cast(_))
                && self.func.args(value).iter().any(|&arg| self.is_made_from(arg, source, steps - 1))
    }

    fn unsigned_quotient(&mut self, a: Value, divisor: u64) -> Value {
        let (ty, max) = (self.func.ty(a), self.bits(a).unsigned_max());
        let width = ty.bits();
        if divisor.is_power_of_two() {
            return self.binary_imm(LShr, a, divisor.trailing_zeros().into());
        }
        if max / 2 < divisor {
            let divisor = self.int(ty, divisor as i64);
            let reaches = self.emit(Op::ICmp(IntCond::Uge), Type::I1, &[a, divisor]);
            return self.cast(CastOp::ZExt, ty, reaches);
        }
        // A small product needs no high half, and its factors suit the 24-bit multiplier.
        if max < 1 << 16
            && let Some((multiplier, shift)) = reciprocal(divisor, max, divisor.ilog2(), 24)
            && multiplier * max <= u32::MAX.into()
            && shift < 32
        {
            let product = self.binary_imm(Mul, a, multiplier as i64);
            return self.binary_imm(LShr, product, shift.into());
        }
        if let Some((multiplier, shift)) = reciprocal(divisor, max, width, width) {
            let high = self.binary_imm(UMulHigh, a, multiplier as i64);
            return self.binary_imm(LShr, high, (shift - width).into());
        }
        if divisor.is_multiple_of(2) {
            let reduced = self.binary_imm(LShr, a, divisor.trailing_zeros().into());
            return self.unsigned_quotient(reduced, divisor >> divisor.trailing_zeros());
        }
        // The multiplier has one bit too many. That bit adds `a`, which is halved first so as not to overflow.
        let shift = divisor.ilog2();
        let multiplier = (((2u128 << shift) - u128::from(divisor)) << width) / u128::from(divisor) + 1;
        let high = self.binary_imm(UMulHigh, a, multiplier as i64);
        let rest = self.binary(Sub, a, high);
        let half = self.binary_imm(LShr, rest, 1);
        let sum = self.binary(Add, half, high);
        self.binary_imm(LShr, sum, shift.into())
    }

    fn signed_quotient(&mut self, a: Value, divisor: i64, is_exact: bool) -> Option<Value> {
        let (bits, size) = (self.bits(a), divisor.unsigned_abs());
        let width = i64::from(bits.width);
        let quotient = if size.is_power_of_two() {
            let shift = i64::from(size.trailing_zeros());
            let mut biased = a;
            if !is_exact && shift > 0 {
                let sign = if shift == 1 { a } else { self.binary_imm(AShr, a, width - 1) };
                let bias = self.binary_imm(LShr, sign, width - shift);
                biased = self.binary(Add, a, bias);
            }
            self.binary_imm(AShr, biased, shift)
        } else {
            let max = bits.min.unsigned_abs().max(bits.max.unsigned_abs());
            let (multiplier, shift) = reciprocal(size, max, bits.width, bits.width)?;
            let mut high = self.binary_imm(SMulHigh, a, multiplier as i64);
            if multiplier >> (width - 1) != 0 {
                high = self.binary(Add, high, a);
            }
            let floor = self.binary_imm(AShr, high, i64::from(shift) - width);
            let is_negative = self.binary_imm(LShr, a, width - 1);
            self.binary(Add, floor, is_negative)
        };
        Some(if divisor < 0 { self.negate(quotient, Flags::empty()) } else { quotient })
    }
}
