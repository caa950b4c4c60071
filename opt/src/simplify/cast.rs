//! Rules for conversions.

use wavelift_ir::BinaryOp::*;
use wavelift_ir::CastOp::{self, *};
use wavelift_ir::{Denormal, Flags, Op, Type, Value};

use super::{Stage, Sweep};

impl Sweep<'_> {
    pub(super) fn cast_rules(&mut self, value: Value, op: CastOp, a: Value) -> Option<Value> {
        let (ty, from) = (self.func.ty(value), self.func.ty(a));
        match op {
            Bitcast => self.bitcast_rules(ty, a),
            // Only a kernel's parameters have such types.
            _ if from.is_int() && (from.bits() > 64 || !from.bits().is_power_of_two()) || ty.bits() > 64 => None,
            Trunc => self.truncate_rules(ty, a),
            ZExt | SExt => self.extend_rules(op, ty, a),
            UiToFp | SiToFp if self.stage == Stage::Main => self.int_to_float_rules(value, op, a),
            FpTrunc => {
                let narrow = self.as_cast(a, FpExt).filter(|&narrow| self.func.ty(narrow) == ty)?;
                let keeps_denormals = |cast: Value, ty| self.func.values[cast].mode.of(ty).input == Denormal::Ieee;
                (keeps_denormals(a, ty) && keeps_denormals(value, from)).then_some(narrow)
            }
            _ => None,
        }
    }

    fn bitcast_rules(&mut self, ty: Type, a: Value) -> Option<Value> {
        match self.func.op(a) {
            _ if self.func.ty(a) == ty => Some(a),
            Op::Undef => Some(self.func.undef(ty)),
            Op::Cast(Bitcast) if self.is_whole(self.arg(a, 0)) => Some(self.cast(Bitcast, ty, self.arg(a, 0))),
            Op::BuildVector if !ty.is_vector() => {
                let step = self.func.ty(a).element_bits();
                let lanes = self.func.args(a).iter().rev();
                let bits =
                    lanes.copied().try_fold(0, |bits: u128, lane| Some(bits << step | self.func.as_constant(lane)?))?;
                Some(self.func.constant(ty, bits))
            }
            _ => None,
        }
    }

    /// False for the odd types of a kernel's parameters, which must be used in no new way.
    pub(super) fn is_whole(&self, value: Value) -> bool {
        !crate::legalize::is_split(self.func.ty(value))
    }

    fn truncate_rules(&mut self, ty: Type, a: Value) -> Option<Value> {
        match (self.func.op(a), self.func.args(a)) {
            (Op::Cast(op @ (Trunc | ZExt | SExt)), &[x]) if self.is_whole(x) => {
                return Some(self.cast(if self.func.ty(x).bits() > ty.bits() { Trunc } else { op }, ty, x));
            }
            (Op::Binary(op), &[x, y]) if ty == Type::I32 => {
                let keeps_low =
                    matches!(op, Add | Sub | Mul | And | Or | Xor) || op == Shl && self.bits(y).unsigned_max() < 32;
                // The low half of a sum that is needed whole is free, but an address is clearer in 32 bits.
                if keeps_low && (self.has_one_use(a) || op != Mul && self.constant(y).is_some()) {
                    let (x, y) = (self.low_half(x), self.low_half(y));
                    return Some(self.binary(op, x, y));
                }
            }
            _ => {}
        }
        let stripped = self.strip(a, ty.element_mask() as u64);
        (stripped != a).then(|| self.cast(Trunc, ty, stripped))
    }

    fn extend_rules(&mut self, op: CastOp, ty: Type, a: Value) -> Option<Value> {
        let from = self.func.ty(a);
        if op == SExt && self.bits(a).is_non_negative() {
            return Some(self.cast(ZExt, ty, a));
        }
        if ty == Type::I64 {
            if from != Type::I32 {
                let half = self.cast(op, Type::I32, a);
                return Some(self.cast(op, ty, half));
            }
            let whole = self.as_cast(a, Trunc).filter(|&whole| self.func.ty(whole) == ty)?;
            return (op == SExt && self.bits(whole).sign_bits() > 32).then_some(whole);
        }
        let (Op::Cast(inner), &[x]) = (self.func.op(a), self.func.args(a)) else { return None };
        match inner {
            _ if !self.is_whole(x) => None,
            ZExt => Some(self.cast(ZExt, ty, x)),
            SExt if op == SExt => Some(self.cast(SExt, ty, x)),
            Trunc if ty == Type::I32 && self.func.ty(x).bits() >= 32 => {
                let x = self.low_half(x);
                match op {
                    ZExt => Some(self.binary_imm(And, x, from.element_mask() as i64)),
                    _ => (self.bits(x).sign_bits() > 32 - from.bits()).then_some(x),
                }
            }
            _ => None,
        }
    }

    fn int_to_float_rules(&mut self, value: Value, op: CastOp, a: Value) -> Option<Value> {
        if let Some((condition, if_true @ -1..=1, if_false @ -1..=1)) = self.as_choice(a) {
            let [if_true, if_false] = [if_true, if_false].map(|number| {
                let number = self.int(self.func.ty(a), number);
                self.emit_like(value, Op::Cast(op), &[number])
            });
            return Some(self.select(condition, if_true, if_false));
        }
        if self.func.ty(a) != Type::I64 {
            return None;
        }
        let op = match self.fits_half(a)? {
            ZExt => UiToFp,
            _ => (op == SiToFp).then_some(op)?,
        };
        self.func.values[value].flags -= Flags::NNEG;
        let half = self.low_half(a);
        Some(self.emit_like(value, Op::Cast(op), &[half]))
    }
}
