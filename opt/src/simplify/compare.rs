//! Rules for integer comparisons and selects.

use wavelift_ir::BinaryOp::*;
use wavelift_ir::analysis::Bits;
use wavelift_ir::{CastOp, Flags, IntCond, Op, Type, UnaryOp, Value};

use super::{Stage, Sweep};

impl Sweep<'_> {
    fn compare(&mut self, cond: IntCond, a: Value, b: Value) -> Value {
        self.emit(Op::ICmp(cond), Type::I1, &[a, b])
    }

    fn not(&mut self, condition: Value) -> Value {
        self.binary_imm(Xor, condition, 1)
    }

    pub(super) fn compare_rules(&mut self, cond: IntCond, a: Value, b: Value) -> Option<Value> {
        use IntCond::*;
        let ty = self.func.ty(a);
        if a == b {
            return Some(self.int(Type::I1, matches!(cond, Eq | Ule | Uge | Sle | Sge).into()));
        }
        if !ty.is_int() {
            return None;
        }
        if ty == Type::I64 {
            // Sign extension keeps both orders; zero extension makes both the unsigned one.
            let narrow = match (self.both_fit_half(a, b, true), self.both_fit_half(a, b, false), cond) {
                (None, None, _) => None,
                (None, _, Slt) => Some(Ult),
                (None, _, Sle) => Some(Ule),
                (None, _, Sgt) => Some(Ugt),
                (None, _, Sge) => Some(Uge),
                _ => Some(cond),
            };
            if let Some(cond) = narrow {
                let (a, b) = (self.low_half(a), self.low_half(b));
                return Some(self.compare(cond, a, b));
            }
        }
        let constant = self.constant(b)?;
        if let Some((condition, if_true, if_false)) = self.as_choice(a) {
            let outcome = |value: i64| Bits::compare(cond, Bits::constant(ty.bits(), value as u64), self.bits(b));
            return Some(match (outcome(if_true)?, outcome(if_false)?) {
                (true, false) => condition,
                (false, true) => self.not(condition),
                (always, _) => self.int(Type::I1, always.into()),
            });
        }
        if let Some((x, added, flags)) = self.as_sum(a).filter(|_| self.has_one_use(a))
            && let Some(added) = self.constant(added)
            && cond.is_signed()
            && flags.contains(Flags::NSW)
            && let rest = i128::from(constant) - i128::from(added)
            && self.bits(x).holds(rest, rest)
        {
            let rest = self.int(ty, rest as i64);
            return Some(self.compare(cond, x, rest));
        }
        if !matches!(cond, Eq | Ne) || !self.has_one_use(a) {
            return None;
        }
        if let Some((x, y)) = self.as_binary(a, Sub).or_else(|| self.as_binary(a, Xor)).filter(|_| constant == 0) {
            return Some(self.compare(cond, x, y));
        }
        let (x, added) = self.as_binary_imm(a, Add)?;
        let rest = self.int(ty, constant.wrapping_sub(added));
        Some(self.compare(cond, x, rest))
    }

    /// A condition, and the two constants that it chooses between.
    pub(super) fn as_choice(&self, value: Value) -> Option<(Value, i64, i64)> {
        match (self.func.op(value), self.func.args(value)) {
            (Op::Select, &[condition, a, b]) => Some((condition, self.constant(a)?, self.constant(b)?)),
            (Op::Cast(CastOp::ZExt), &[bit]) if self.func.ty(bit) == Type::I1 => Some((bit, 1, 0)),
            (Op::Cast(CastOp::SExt), &[bit]) if self.func.ty(bit) == Type::I1 => Some((bit, -1, 0)),
            _ => None,
        }
    }

    pub(super) fn select_rules(&mut self, condition: Value, a: Value, b: Value) -> Option<Value> {
        let (ty, condition) = (self.func.ty(a), self.decided(condition));
        if let Some(taken) = self.constant(condition) {
            return Some(if taken != 0 { a } else { b });
        }
        if a == b {
            return Some(a);
        }
        // The other arm may be poison where it is not taken, which is worse than `undef`.
        for (undefined, other) in [(b, a), (a, b)] {
            if self.func.op(undefined) == Op::Undef {
                return Some(self.freeze(other));
            }
        }
        if let Some((inverse, -1)) = self.as_binary_imm(condition, Xor) {
            return Some(self.select(inverse, b, a));
        }
        let arm = |value: Value, index: usize| match (self.func.op(value), self.func.args(value)) {
            (Op::Select, args) if args[0] == condition => args[index],
            _ => value,
        };
        if (arm(a, 1), arm(b, 2)) != (a, b) {
            return Some(self.select(condition, arm(a, 1), arm(b, 2)));
        }
        match ty {
            Type::I1 => self.select_as_logic(condition, a, b),
            Type::I32 => self.select_as_extremum(condition, a, b),
            Type::F16 | Type::F32 | Type::F64 if self.stage == Stage::Main => self.select_as_bound(condition, a, b),
            Type::I64 => {
                let extend = self.both_fit_half(a, b, false).or_else(|| self.both_fit_half(a, b, true))?;
                let (a, b) = (self.low_half(a), self.low_half(b));
                let narrow = self.select(condition, a, b);
                Some(self.cast(extend, ty, narrow))
            }
            _ => None,
        }
    }

    /// A select hides poison in the arm that it does not take, so that arm is frozen.
    fn select_as_logic(&mut self, condition: Value, a: Value, b: Value) -> Option<Value> {
        let (op, is_inverted, other) = match (self.constant(a), self.constant(b)) {
            (_, Some(0)) => (And, false, a),
            (Some(-1), _) => (Or, false, b),
            (Some(0), _) => (And, true, b),
            (_, Some(-1)) => (Or, true, a),
            _ => return None,
        };
        let condition = if is_inverted { self.not(condition) } else { condition };
        let other = self.freeze(other);
        Some(self.binary(op, condition, other))
    }

    fn select_as_extremum(&mut self, condition: Value, a: Value, b: Value) -> Option<Value> {
        use IntCond::*;
        let (Op::ICmp(cond), &[x, y]) = (self.func.op(condition), self.func.args(condition)) else { return None };
        let (negated, plain) = match (cond, self.constant(y)) {
            (Slt | Sle, Some(0)) | (Slt, Some(1)) => (a, b),
            (Sgt | Sge, Some(0)) | (Sgt, Some(-1)) => (b, a),
            _ => (x, x),
        };
        if plain == x && self.as_negation(negated) == Some(x) {
            return Some(self.emit(Op::Unary(UnaryOp::Abs), Type::I32, &[x]));
        }
        let cond = if (a, b) == (x, y) { cond } else { ((a, b) == (y, x)).then_some(cond.swapped())? };
        Some(match cond {
            Eq => b,
            Ne => a,
            Ult | Ule => self.binary(UMin, a, b),
            Ugt | Uge => self.binary(UMax, a, b),
            Slt | Sle => self.binary(SMin, a, b),
            Sgt | Sge => self.binary(SMax, a, b),
        })
    }
}
