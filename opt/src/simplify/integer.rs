//! Rules for integer arithmetic.

use wavelift_ir::BinaryOp::{self, *};
use wavelift_ir::analysis::Bits;
use wavelift_ir::{CastOp, Flags, IntCond, Op, Type, UnaryOp, Value};

use super::Sweep;

pub(super) const NO_WRAP: Flags = Flags::NUW.union(Flags::NSW);

impl Sweep<'_> {
    /// Adds the promises that the known bits prove.
    pub(super) fn infer_flags(&mut self, value: Value) {
        let Op::Binary(op @ (Add | Sub | Mul | Shl | Or)) = self.func.op(value) else { return };
        let (a, mut b) = (self.bits(self.arg(value, 0)), self.bits(self.arg(value, 1)));
        let flags = &mut self.func.values[value].flags;
        if op == Or {
            if a.possible() & b.possible() == 0 {
                *flags |= Flags::DISJOINT;
            }
            return;
        }
        if op == Shl {
            let Some(amount) = b.as_constant().filter(|&amount| amount < u64::from(a.width) - 1) else { return };
            b = Bits::constant(a.width, 1 << amount);
        }
        let (min, max) = Bits::exact_range(op, a, b);
        if a.holds(min, max) {
            *flags |= Flags::NSW;
        }
        if a.is_non_negative() && b.is_non_negative() && min >= 0 && max <= a.mask().into() {
            *flags |= Flags::NUW;
        }
    }

    /// The terms of an addition or of a disjoint `or`, and its promises not to wrap.
    #[inline]
    pub(super) fn as_sum(&self, value: Value) -> Option<(Value, Value, Flags)> {
        let flags = match self.func.op(value) {
            Op::Binary(Add) => self.flags(value) & NO_WRAP,
            Op::Binary(Or) if self.flags(value).contains(Flags::DISJOINT) => NO_WRAP,
            _ => return None,
        };
        Some((self.arg(value, 0), self.arg(value, 1), flags))
    }

    /// A value and the constant by which it is multiplied or shifted.
    pub(super) fn as_multiple(&self, value: Value) -> Option<(Value, i64)> {
        let below_sign = |&(_, amount): &(Value, i64)| amount < i64::from(self.func.ty(value).bits()) - 1;
        let shifted = || self.as_shift(value, Shl).filter(below_sign).map(|(x, amount)| (x, 1 << amount));
        self.as_binary_imm(value, Mul).or_else(shifted)
    }

    pub(super) fn as_negation(&self, value: Value) -> Option<Value> {
        self.as_binary(value, Sub).filter(|&(zero, _)| self.constant(zero) == Some(0)).map(|(_, x)| x)
    }

    pub(super) fn binary_rules(&mut self, value: Value, op: BinaryOp, a: Value, b: Value) -> Option<Value> {
        let (ty, flags) = (self.func.ty(value), self.flags(value));
        if self.func.op(a) == Op::Undef || self.func.op(b) == Op::Undef {
            let [a, b] = [a, b].map(|arg| if self.func.op(arg) == Op::Undef { self.int(ty, 0) } else { arg });
            return Some(self.binary(op, a, b));
        }
        let result = match op {
            Add => self.add_rules(a, b, flags),
            Sub => self.subtract_rules(a, b, flags),
            Mul => self.multiply_rules(a, b, flags),
            UDiv | SDiv | URem | SRem => self.division_rules(value, op, a, b),
            And => self.and_rules(a, b),
            Or => self.or_rules(a, b, flags),
            Xor => self.xor_rules(a, b),
            Shl | LShr | AShr => self.shift_rules(op, a, b, flags),
            SMin | SMax | UMin | UMax => self.extremum_rules(op, a, b),
            UAddSat | SAddSat | USubSat | SSubSat => (self.constant(b) == Some(0)).then_some(a),
            UMulHigh | SMulHigh => None,
        };
        result.or_else(|| if ty == Type::I64 { self.narrow_binary(value, op, a, b) } else { None })
    }

    /// The promises that hold when two constants become one, whose exact value is `merged`.
    fn merged_flags(&self, x: Value, flags: Flags, merged: i128) -> Flags {
        flags & if self.bits(x).holds(merged, merged) { NO_WRAP } else { Flags::NUW }
    }

    fn add_rules(&mut self, a: Value, b: Value, flags: Flags) -> Option<Value> {
        if let Some(constant) = self.constant(b) {
            if constant == 0 {
                return Some(a);
            }
            if let Some((x, inner, inner_flags)) = self.as_sum(a)
                && let Some(inner) = self.constant(inner)
            {
                let sum = i128::from(inner) + i128::from(constant);
                return Some(self.flagged_imm(Add, x, sum as i64, self.merged_flags(x, flags & inner_flags, sum)));
            }
            let (inner, x) = self.as_binary(a, Sub)?;
            let sum = i128::from(self.constant(inner)?) + i128::from(constant);
            let flags = self.merged_flags(x, flags & self.flags(a) & Flags::NSW, sum);
            let sum = self.int(self.func.ty(a), sum as i64);
            return Some(self.flagged(Sub, sum, x, flags));
        }
        for (x, y) in [(a, b), (b, a)] {
            match self.as_binary(y, Sub) {
                Some((whole, part)) if part == x => return Some(whole),
                Some((zero, part)) if self.constant(zero) == Some(0) => {
                    return Some(self.flagged(Sub, x, part, flags & self.flags(y) & Flags::NSW));
                }
                _ => {}
            }
        }
        if a == b {
            return Some(self.flagged_imm(Shl, a, 1, flags));
        }
        self.as_funnel(a, b).or_else(|| self.lift_constant(a, b, flags)).or_else(|| self.lift_constant(b, a, flags))
    }

    /// Turns `x + (y + constant)` into `(x + y) + constant`, whose inner sum the copies of an unrolled loop share.
    fn lift_constant(&mut self, x: Value, sum: Value, flags: Flags) -> Option<Value> {
        let (y, constant) = self.as_binary_imm(sum, Add).filter(|_| self.has_one_use(sum))?;
        // With both of one sign, the new inner sum lies between `x` and the whole.
        let keeps_promises = constant > 0 && self.bits(y).is_non_negative() && self.flags(sum).contains(NO_WRAP);
        keeps_promises.then(|| {
            let inner = self.flagged(Add, x, y, flags & NO_WRAP);
            self.flagged_imm(Add, inner, constant, flags & NO_WRAP)
        })
    }

    fn subtract_rules(&mut self, a: Value, b: Value, flags: Flags) -> Option<Value> {
        if a == b {
            return Some(self.int(self.func.ty(a), 0));
        }
        if let Some(constant) = self.constant(b) {
            let negated = -i128::from(constant);
            return Some(self.flagged_imm(Add, a, negated as i64, self.merged_flags(a, flags & Flags::NSW, negated)));
        }
        match (self.as_sum(a), self.as_binary(b, Sub)) {
            (Some((x, y, _)), _) if y == b => return Some(x),
            (Some((x, y, _)), _) if x == b => return Some(y),
            (_, Some((x, y))) if x == a => return Some(y),
            _ => {}
        }
        if let Some(x) = self.as_negation(b) {
            return Some(self.flagged(Add, a, x, flags & self.flags(b) & Flags::NSW));
        }
        let (x, inner, _) = self.as_sum(b).filter(|_| self.constant(a).is_some())?;
        self.constant(inner)?;
        let difference = self.binary(Sub, a, inner);
        Some(self.binary(Sub, difference, x))
    }

    fn multiply_rules(&mut self, a: Value, b: Value, flags: Flags) -> Option<Value> {
        for (x, y) in [(a, b), (b, a)] {
            if let Some(condition) = self.as_cast(x, CastOp::ZExt).filter(|&bit| self.func.ty(bit) == Type::I1) {
                let zero = self.int(self.func.ty(a), 0);
                return Some(self.select(condition, y, zero));
            }
        }
        let factor = self.constant(b)?;
        if factor == -1 {
            return Some(self.negate(a, flags & Flags::NSW));
        }
        if factor > 0 && factor.count_ones() == 1 {
            return Some(self.flagged_imm(Shl, a, factor.trailing_zeros().into(), flags));
        }
        self.merge_factors(a, factor, flags)
    }

    pub(super) fn merge_factors(&mut self, a: Value, factor: i64, flags: Flags) -> Option<Value> {
        let (x, inner) = self.as_multiple(a).filter(|_| self.has_one_use(a))?;
        let product = i128::from(inner) * i128::from(factor);
        Some(self.flagged_imm(Mul, x, product as i64, self.merged_flags(x, flags & self.flags(a), product)))
    }

    fn extremum_rules(&mut self, op: BinaryOp, a: Value, b: Value) -> Option<Value> {
        let keeps_first = match op {
            SMin => IntCond::Sle,
            SMax => IntCond::Sge,
            UMin => IntCond::Ule,
            _ => IntCond::Uge,
        };
        let wins = |x, y| Bits::compare(keeps_first, self.bits(x), self.bits(y)) == Some(true);
        if a == b || wins(a, b) { Some(a) } else { wins(b, a).then_some(b) }
    }

    pub(super) fn unary_rules(&mut self, op: UnaryOp, a: Value) -> Option<Value> {
        match op {
            UnaryOp::Abs if self.bits(a).is_non_negative() => Some(a),
            UnaryOp::ByteSwap | UnaryOp::BitReverse if self.func.op(a) == Op::Unary(op) => Some(self.arg(a, 0)),
            _ => None,
        }
    }

    /// The extension that gives back `value` from its low half, if one does.
    pub(super) fn fits_half(&self, value: Value) -> Option<CastOp> {
        let bits = self.bits(value);
        if bits.leading_zeros() >= 32 { Some(CastOp::ZExt) } else { (bits.sign_bits() > 32).then_some(CastOp::SExt) }
    }

    /// The extension that gives back both values from their low halves, if one does.
    pub(super) fn both_fit_half(&self, a: Value, b: Value, signed: bool) -> Option<CastOp> {
        let both = self.bits(a).either(self.bits(b));
        match signed {
            true => (both.sign_bits() > 32).then_some(CastOp::SExt),
            false => (both.leading_zeros() >= 32).then_some(CastOp::ZExt),
        }
    }

    pub(super) fn low_half(&mut self, value: Value) -> Value {
        self.cast(CastOp::Trunc, Type::I32, value)
    }

    /// Does a 64-bit operation in 32 bits, where that is exact.
    fn narrow_binary(&mut self, value: Value, op: BinaryOp, a: Value, b: Value) -> Option<Value> {
        let is_short_shift = self.bits(b).unsigned_max() < 32;
        let extend = match op {
            Add | Sub | Mul | And | Or | Xor => self.fits_half(value)?,
            Shl if is_short_shift => self.fits_half(value)?,
            LShr | AShr if is_short_shift => self.both_fit_half(a, b, op == AShr)?,
            UMin | UMax => self.both_fit_half(a, b, false)?,
            SMin | SMax => self.both_fit_half(a, b, true)?,
            _ => return None,
        };
        Some(self.in_half(op, a, b, extend))
    }

    pub(super) fn in_half(&mut self, op: BinaryOp, a: Value, b: Value, extend: CastOp) -> Value {
        let (a, b) = (self.low_half(a), self.low_half(b));
        let narrow = self.binary(op, a, b);
        self.cast(extend, Type::I64, narrow)
    }
}
