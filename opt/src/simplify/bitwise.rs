//! Rules for logic and shifts.

use wavelift_ir::BinaryOp::{self, *};
use wavelift_ir::{CastOp, Flags, Op, Type, Value};

use super::Sweep;
use crate::cost::is_pure;

impl Sweep<'_> {
    /// Looks through the operations that change none of the `wanted` bits.
    pub(super) fn strip(&self, mut value: Value, wanted: u64) -> Value {
        for _ in 0..4 {
            let Op::Binary(op @ (And | Or | Xor | Add | AShr)) = self.func.op(value) else { break };
            let (a, b) = (self.arg(value, 0), self.arg(value, 1));
            // A carry comes from any lower bit.
            let reach = if op == Add { u64::MAX.unbounded_shr(wanted.leading_zeros()) } else { wanted };
            value = match op {
                And if self.bits(b).ones & wanted == wanted => a,
                Or | Xor | Add if self.bits(b).possible() & reach == 0 => a,
                Or | Xor | Add if self.bits(a).possible() & reach == 0 => b,
                AShr => match self.as_shift(a, Shl) {
                    Some((x, up)) if self.constant(b) == Some(up) && wanted & !(self.bits(x).mask() >> up) == 0 => x,
                    _ => break,
                },
                _ => break,
            };
        }
        value
    }

    /// Joins the constants of two like operations.
    fn merge_masks(&mut self, op: BinaryOp, a: Value, b: Value) -> Option<Value> {
        let (x, inner) = self.as_binary(a, op).filter(|_| self.constant(b).is_some())?;
        self.constant(inner)?;
        let mask = self.binary(op, inner, b);
        Some(self.binary(op, x, mask))
    }

    pub(super) fn and_rules(&mut self, a: Value, b: Value) -> Option<Value> {
        let (a_bits, b_bits) = (self.bits(a), self.bits(b));
        if a == b || a_bits.possible() & !b_bits.ones == 0 {
            return Some(a);
        }
        if b_bits.possible() & !a_bits.ones == 0 {
            return Some(b);
        }
        let mask = self.func.as_constant(b)? as u64;
        match self.strip(a, mask) {
            stripped if stripped != a => Some(self.binary(And, stripped, b)),
            _ => self.merge_masks(And, a, b),
        }
    }

    pub(super) fn or_rules(&mut self, a: Value, b: Value, flags: Flags) -> Option<Value> {
        let (a_bits, b_bits) = (self.bits(a), self.bits(b));
        if a == b || b_bits.possible() & !a_bits.ones == 0 {
            return Some(a);
        }
        if a_bits.possible() & !b_bits.ones == 0 {
            return Some(b);
        }
        if flags.contains(Flags::DISJOINT)
            && let Some(constant) = self.constant(b)
            && self.as_binary_imm(a, Add).is_some()
        {
            return Some(self.flagged_imm(Add, a, constant, Flags::NUW | Flags::NSW));
        }
        self.merge_masks(Or, a, b).or_else(|| self.as_funnel(a, b))
    }

    /// Two opposite shifts that together fill the word.
    pub(super) fn as_funnel(&mut self, a: Value, b: Value) -> Option<Value> {
        let shifts = |high, low| self.as_shift(high, Shl).zip(self.as_shift(low, LShr));
        let ((high, up), (low, down)) = shifts(a, b).or_else(|| shifts(b, a))?;
        (self.func.ty(a) == Type::I32 && up + down == 32).then(|| {
            let amount = self.int(Type::I32, down);
            self.emit(Op::FunnelRight, Type::I32, &[high, low, amount])
        })
    }

    pub(super) fn xor_rules(&mut self, a: Value, b: Value) -> Option<Value> {
        let ty = self.func.ty(a);
        if a == b {
            return Some(self.int(ty, 0));
        }
        if self.bits(a).possible() & self.bits(b).possible() == 0 {
            return Some(self.binary(Or, a, b));
        }
        if ty == Type::I1 && self.constant(b) == Some(-1) && self.has_one_use(a) {
            let inverse = match self.func.op(a) {
                Op::ICmp(cond) => Some(Op::ICmp(cond.inverse())),
                // Comparisons that follow the rounding mode's changes stay where they are.
                Op::FCmp(cond) if is_pure(&self.func.values[a]) => Some(Op::FCmp(!cond)),
                _ => None,
            };
            if let Some(inverse) = inverse {
                return Some(self.emit_like(a, inverse, &[self.arg(a, 0), self.arg(a, 1)]));
            }
        }
        self.merge_masks(Xor, a, b)
    }

    pub(super) fn shift_rules(&mut self, op: BinaryOp, a: Value, b: Value, flags: Flags) -> Option<Value> {
        let (ty, bits) = (self.func.ty(a), self.bits(a));
        if op == AShr && bits.is_non_negative() {
            return Some(self.flagged(LShr, a, b, flags));
        }
        let width = i64::from(ty.bits());
        let amount = self.constant(b).filter(|amount| (0..width).contains(amount))?;
        if amount == 0 {
            return Some(a);
        }
        if let Some((x, first)) = self.as_shift(a, op) {
            return Some(match first + amount {
                total if total < width => self.flagged_imm(op, x, total, flags & self.flags(a)),
                _ if op == AShr => self.binary_imm(AShr, x, width - 1),
                _ => self.int(ty, 0),
            });
        }
        let wanted = bits.mask() & if op == Shl { bits.mask() >> amount } else { bits.mask() << amount };
        let stripped = self.strip(a, wanted);
        if stripped != a {
            return Some(self.binary(op, stripped, b));
        }
        if op == Shl { self.shift_left_rules(a, amount, flags) } else { self.shift_right_rules(op, a, amount) }
    }

    fn shift_left_rules(&mut self, a: Value, amount: i64, flags: Flags) -> Option<Value> {
        if let Some((x, down)) = self.as_shift(a, LShr).or_else(|| self.as_shift(a, AShr))
            && down == amount
        {
            return Some(if self.flags(a).contains(Flags::EXACT) { x } else { self.binary_imm(And, x, -1 << amount) });
        }
        let below_sign = amount < i64::from(self.func.ty(a).bits()) - 1;
        if below_sign { self.merge_factors(a, 1 << amount, flags) } else { None }
    }

    fn shift_right_rules(&mut self, op: BinaryOp, a: Value, amount: i64) -> Option<Value> {
        if let Some((x, up)) = self.as_shift(a, Shl) {
            let kept = if op == LShr { Flags::NUW } else { Flags::NSW };
            return match up - amount {
                net @ 0.. if self.flags(a).contains(kept) => Some(self.flagged_imm(Shl, x, net, kept)),
                net if self.flags(a).contains(kept) => Some(self.binary_imm(op, x, -net)),
                0 if op == LShr => Some(self.binary_imm(And, x, (self.bits(x).mask() >> amount) as i64)),
                _ => None,
            };
        }
        // The high half of a product of halves. If the low half is wanted too, one instruction gives both.
        let (x, y) = self.as_binary(a, Mul).filter(|_| amount >= 32 && self.has_one_use(a))?;
        let extend = self.both_fit_half(x, y, op == AShr)?;
        let high = self.in_half(if extend == CastOp::SExt { SMulHigh } else { UMulHigh }, x, y, extend);
        Some(self.binary_imm(op, high, amount - 32))
    }

    pub(super) fn funnel_rules(&mut self, op: Op, high: Value, low: Value, amount: Value) -> Option<Value> {
        let ty = self.func.ty(high);
        let width = i64::from(ty.bits());
        let down = match (op, self.constant(amount)? & (width - 1)) {
            (Op::FunnelLeft, 0) => return Some(high),
            (_, 0) => return Some(low),
            (Op::FunnelLeft, up) => width - up,
            (_, down) => down,
        };
        match (self.constant(high), self.constant(low)) {
            (Some(0), _) => Some(self.binary_imm(LShr, low, down)),
            (_, Some(0)) => Some(self.binary_imm(Shl, high, width - down)),
            _ if op == Op::FunnelLeft => {
                let down = self.int(ty, down);
                Some(self.emit(Op::FunnelRight, ty, &[high, low, down]))
            }
            _ => None,
        }
    }
}
