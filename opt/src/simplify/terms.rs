//! The terms that rules are written in: taking an instruction apart, and making a new one.

use wavelift_ir::analysis::Bits;
use wavelift_ir::{BinaryOp, CastOp, Flags, Op, Type, Value};

use super::Sweep;

impl Sweep<'_> {
    #[inline]
    pub(super) fn bits(&self, value: Value) -> Bits {
        self.state.known.get(self.func, value)
    }

    /// A constant of up to 64 bits, sign-extended.
    #[inline]
    pub(super) fn constant(&self, value: Value) -> Option<i64> {
        self.func.as_constant(value).map(|bits| self.func.ty(value).sign_extend(bits) as i64)
    }

    /// The arguments of `value`, if it is this operation.
    #[inline]
    pub(super) fn as_binary(&self, value: Value, op: BinaryOp) -> Option<(Value, Value)> {
        matches!(self.func.op(value), Op::Binary(found) if found == op)
            .then(|| (self.arg(value, 0), self.arg(value, 1)))
    }

    #[inline]
    pub(super) fn as_binary_imm(&self, value: Value, op: BinaryOp) -> Option<(Value, i64)> {
        let (a, b) = self.as_binary(value, op)?;
        Some((a, self.constant(b)?))
    }

    /// A shift by a constant that is less than the width.
    pub(super) fn as_shift(&self, value: Value, op: BinaryOp) -> Option<(Value, i64)> {
        self.as_binary_imm(value, op).filter(|(_, amount)| (0..self.func.ty(value).bits().into()).contains(amount))
    }

    #[inline]
    pub(super) fn as_cast(&self, value: Value, op: CastOp) -> Option<Value> {
        matches!(self.func.op(value), Op::Cast(found) if found == op).then(|| self.arg(value, 0))
    }

    #[inline]
    pub(super) fn arg(&self, value: Value, index: usize) -> Value {
        self.func.args(value)[index]
    }

    pub(super) fn flags(&self, value: Value) -> Flags {
        self.func.values[value].flags
    }

    pub(super) fn int(&mut self, ty: Type, value: i64) -> Value {
        self.func.constant(ty, value as u128)
    }

    pub(super) fn create(&mut self, op: Op, ty: Type, args: &[Value], flags: Flags) -> Value {
        let value = self.func.create(op, ty, args);
        let inst = &mut self.func.values[value];
        (inst.loc, inst.flags) = (self.loc, flags);
        value
    }

    /// Simplifies and appends an operation that has no mode.
    pub(super) fn emit(&mut self, op: Op, ty: Type, args: &[Value]) -> Value {
        let value = self.create(op, ty, args, Flags::empty());
        self.visit(value)
    }

    /// Simplifies and appends an operation with the type, flags and mode of `model`.
    pub(super) fn emit_like(&mut self, model: Value, op: Op, args: &[Value]) -> Value {
        let value = self.func.create_like(self.func.values[model], args);
        self.func.values[value].op = op;
        self.visit(value)
    }

    pub(super) fn flagged(&mut self, op: BinaryOp, a: Value, b: Value, flags: Flags) -> Value {
        let value = self.create(Op::Binary(op), self.func.ty(a), &[a, b], flags);
        self.visit(value)
    }

    pub(super) fn flagged_imm(&mut self, op: BinaryOp, a: Value, b: i64, flags: Flags) -> Value {
        let b = self.int(self.func.ty(a), b);
        self.flagged(op, a, b, flags)
    }

    pub(super) fn binary(&mut self, op: BinaryOp, a: Value, b: Value) -> Value {
        self.flagged(op, a, b, Flags::empty())
    }

    pub(super) fn binary_imm(&mut self, op: BinaryOp, a: Value, b: i64) -> Value {
        self.flagged_imm(op, a, b, Flags::empty())
    }

    pub(super) fn negate(&mut self, a: Value, flags: Flags) -> Value {
        let zero = self.int(self.func.ty(a), 0);
        self.flagged(BinaryOp::Sub, zero, a, flags)
    }

    pub(super) fn cast(&mut self, op: CastOp, ty: Type, a: Value) -> Value {
        if self.func.ty(a) == ty { a } else { self.emit(Op::Cast(op), ty, &[a]) }
    }

    pub(super) fn freeze(&mut self, a: Value) -> Value {
        self.emit(Op::Freeze, self.func.ty(a), &[a])
    }

    pub(super) fn select(&mut self, condition: Value, a: Value, b: Value) -> Value {
        self.emit(Op::Select, self.func.ty(a), &[condition, a, b])
    }
}
