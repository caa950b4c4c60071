//! The i64 operations and the overflow tests that have no instruction.

use wavelift_ir::{BinaryOp, CastOp, IntCond, Op, Overflow, Type, UnaryOp, Value};

use super::Sweep;

impl Sweep<'_> {
    pub(super) fn wide_unary(&mut self, op: UnaryOp, a: Value) -> Value {
        if op == UnaryOp::Abs {
            let sign = self.sign_mask(a);
            return self.negate_by_mask(a, sign);
        }
        let (low, high) = self.halves(a);
        let (of_low, of_high) = (self.unary(op, low), self.unary(op, high));
        let count = match op {
            UnaryOp::CountOnes => self.add(of_low, of_high),
            UnaryOp::LeadingZeros => self.count_across(high, of_high, of_low),
            UnaryOp::TrailingZeros => self.count_across(low, of_low, of_high),
            _ => return self.join(Type::I64, of_high, of_low),
        };
        self.widen(count)
    }

    /// A count of zeros that goes on into the second half if the first is all zeros.
    fn count_across(&mut self, first: Value, of_first: Value, of_second: Value) -> Value {
        let (is_zero, further) = (self.icmp(IntCond::Eq, first, 0), self.add(of_second, 32));
        self.select(is_zero, further, of_first)
    }

    pub(super) fn wide_binary(&mut self, op: BinaryOp, [a, b]: [Value; 2]) -> Option<Value> {
        use BinaryOp::*;
        Some(match op {
            UMulHigh | SMulHigh => self.mul_high(a, b, op == SMulHigh),
            SMin | SMax | UMin | UMax => {
                let cond = if matches!(op, SMin | SMax) { IntCond::Slt } else { IntCond::Ult };
                let is_less = self.icmp(cond, a, b);
                if matches!(op, SMin | UMin) { self.select(is_less, a, b) } else { self.select(is_less, b, a) }
            }
            UAddSat => {
                let sum = self.add(a, b);
                let wraps = self.icmp(IntCond::Ult, sum, a);
                self.select(wraps, -1, sum)
            }
            USubSat => {
                let (difference, wraps) = (self.sub(a, b), self.icmp(IntCond::Ult, a, b));
                self.select(wraps, 0, difference)
            }
            SAddSat | SSubSat => {
                let (result, wraps) = self.signed_sum(a, b, op == SSubSat);
                let sign = self.sign_mask(a);
                let limit = self.xor(sign, i128::from(i64::MAX));
                self.select(wraps, limit, result)
            }
            _ => return None,
        })
    }

    /// Any integer operation but a division, on i32 or i64.
    pub(super) fn integer(&mut self, op: BinaryOp, a: Value, b: Value) -> Value {
        let wide = if self.ty(a) == Type::I64 { self.wide_binary(op, [a, b]) } else { None };
        wide.unwrap_or_else(|| self.b.binary(op, a, b))
    }

    /// The sum or the difference, and whether it overflows.
    fn signed_sum(&mut self, a: Value, b: Value, subtracts: bool) -> (Value, Value) {
        let result = if subtracts { self.sub(a, b) } else { self.add(a, b) };
        let fell = self.icmp(IntCond::Slt, result, a);
        let should_fall = self.icmp(if subtracts { IntCond::Sgt } else { IntCond::Slt }, b, 0);
        (result, self.xor(fell, should_fall))
    }

    pub(super) fn mul_high(&mut self, a: Value, b: Value, signed: bool) -> Value {
        if self.ty(a) == Type::I32 {
            return self.b.binary(if signed { BinaryOp::SMulHigh } else { BinaryOp::UMulHigh }, a, b);
        }
        let [(a0, a1), (b0, b1)] = [a, b].map(|value| self.halves(value));
        let carry = self.mul_high(a0, b0, false);
        let first = self.wide_product_plus(a1, b0, carry);
        let (first_low, first_high) = self.halves(first);
        let second = self.wide_product_plus(a0, b1, first_low);
        let (top, carry) = (self.wide_product_plus(a1, b1, first_high), self.lshr(second, 32));
        let mut high = self.add(top, carry);
        if signed {
            for (x, y) in [(a, b), (b, a)] {
                let sign = self.sign_mask(x);
                let excess = self.and(sign, y);
                high = self.sub(high, excess);
            }
        }
        high
    }

    /// `a * b + c` in 64 bits, from three dwords.
    fn wide_product_plus(&mut self, a: Value, b: Value, c: Value) -> Value {
        let [a, b, c] = [a, b, c].map(|value| self.widen(value));
        let product = self.mul(a, b);
        self.add(product, c)
    }

    pub(super) fn wide_funnel(&mut self, op: Op, [high, low, amount]: [Value; 3]) -> Value {
        let [(x0, x1), (x2, x3)] = [low, high].map(|value| self.halves(value));
        let amount = self.b.cast(CastOp::Trunc, Type::I32, amount);
        let whole_dword = self.and(amount, 32);
        let takes_low = self.icmp(if op == Op::FunnelLeft { IntCond::Ne } else { IntCond::Eq }, whole_dword, 0);
        let [y0, y1, y2] = [(x0, x1), (x1, x2), (x2, x3)].map(|(low, high)| self.select(takes_low, low, high));
        let [low, high] = [[y1, y0, amount], [y2, y1, amount]].map(|args| self.b.push(op, Type::I32, &args));
        self.join(Type::I64, low, high)
    }

    pub(super) fn overflow(&mut self, op: Overflow, [a, b]: [Value; 2]) -> Option<Value> {
        Some(match op {
            Overflow::UAdd | Overflow::USub => return None,
            Overflow::SAdd | Overflow::SSub => self.signed_sum(a, b, op == Overflow::SSub).1,
            Overflow::UMul => {
                let high = self.mul_high(a, b, false);
                self.icmp(IntCond::Ne, high, 0)
            }
            Overflow::SMul => {
                let (low, high) = (self.mul(a, b), self.mul_high(a, b, true));
                let sign = self.sign_mask(low);
                self.icmp(IntCond::Ne, high, sign)
            }
        })
    }
}
