//! Arithmetic on integers of any width, done in a container of 32, 64 or 128 bits.

use wavelift_ir::{BinaryOp, CastOp, IntCond, Op, Overflow, Type, UnaryOp, Value};

use super::{Piece, Sweep, is_split};

/// What the container must hold above the integer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extend {
    Any,
    Zero,
    Sign,
}

impl Extend {
    fn signed_if(signed: bool) -> Extend {
        if signed { Extend::Sign } else { Extend::Zero }
    }
}

pub(super) fn container(ty: Type) -> Type {
    Type::int(ty.bits().next_power_of_two().max(32))
}

impl Sweep<'_> {
    /// A constant in the container `ty`.
    pub(super) fn number(&mut self, ty: Type, bits: u128) -> Piece {
        match ty {
            Type::I128 => {
                Piece { low: self.b.func.constant(Type::I64, bits), high: self.b.func.constant(Type::I64, bits >> 64) }
            }
            _ => self.b.func.constant(ty, bits).into(),
        }
    }

    /// An operation in the container `ty`.
    pub(super) fn binary(&mut self, ty: Type, op: BinaryOp, a: Piece, b: Piece) -> Piece {
        if ty == Type::I128 { self.wide_binary(op, a, b) } else { self.b.binary(op, a.low, b.low).into() }
    }

    pub(super) fn binary_imm(&mut self, ty: Type, op: BinaryOp, a: Piece, b: u128) -> Piece {
        if b == 0 && matches!(op, BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr | BinaryOp::Sub) {
            return a;
        }
        let b = self.number(ty, b);
        self.binary(ty, op, a, b)
    }

    pub(super) fn compare(&mut self, ty: Type, cond: IntCond, a: Piece, b: Piece) -> Value {
        if ty == Type::I128 { self.wide_compare(cond, a, b) } else { self.b.icmp(cond, a.low, b.low) }
    }

    /// Puts an integer of type `ty` in its container.
    pub(super) fn widen(&mut self, ty: Type, piece: Piece, extend: Extend) -> Piece {
        let wide = container(ty);
        let spare = u128::from(wide.bits() - ty.bits());
        match extend {
            _ if spare == 0 => piece,
            Extend::Any if !is_split(ty) => match (self.b.func.op(piece.low), self.b.func.args(piece.low)) {
                (Op::Cast(CastOp::Trunc), &[source]) => self.b.resize(wide, source, false).into(),
                _ => self.b.resize(wide, piece.low, false).into(),
            },
            _ if !is_split(ty) => self.b.resize(wide, piece.low, extend == Extend::Sign).into(),
            Extend::Any => piece,
            Extend::Zero => self.binary_imm(wide, BinaryOp::And, piece, ty.element_mask()),
            Extend::Sign => {
                let raised = self.binary_imm(wide, BinaryOp::Shl, piece, spare);
                self.binary_imm(wide, BinaryOp::AShr, raised, spare)
            }
        }
    }

    /// Takes an integer of type `ty` out of its container.
    pub(super) fn narrow(&mut self, ty: Type, piece: Piece) -> Piece {
        if is_split(ty) { piece } else { self.b.resize(ty, piece.low, false).into() }
    }

    /// The integer in the high bits of its container, above zeros.
    fn raise(&mut self, ty: Type, piece: Piece) -> Piece {
        let (wide, piece) = (container(ty), self.widen(ty, piece, Extend::Any));
        self.binary_imm(wide, BinaryOp::Shl, piece, (wide.bits() - ty.bits()).into())
    }

    fn clamp_signed(&mut self, ty: Type, piece: Piece) -> Piece {
        let max = ty.element_mask() >> 1;
        let piece = self.binary_imm(container(ty), BinaryOp::SMax, piece, !max);
        self.binary_imm(container(ty), BinaryOp::SMin, piece, max)
    }

    pub(super) fn narrow_binary(&mut self, ty: Type, op: BinaryOp, a: Piece, b: Piece) -> Piece {
        use BinaryOp::*;
        let wide = container(ty);
        if wide == ty {
            return self.binary(ty, op, a, b);
        }
        let (left, right) = match op {
            Add | Sub | Mul | And | Or | Xor => (Extend::Any, Extend::Any),
            Shl => (Extend::Any, Extend::Zero),
            AShr => (Extend::Sign, Extend::Zero),
            LShr | UDiv | URem | UMin | UMax | UAddSat | USubSat | UMulHigh => (Extend::Zero, Extend::Zero),
            SDiv | SRem | SMin | SMax | SAddSat | SSubSat | SMulHigh => (Extend::Sign, Extend::Sign),
        };
        let a = if matches!(op, UMulHigh | SMulHigh) { self.raise(ty, a) } else { self.widen(ty, a, left) };
        let b = self.widen(ty, b, right);
        let result = match op {
            UAddSat => {
                let sum = self.binary(wide, Add, a, b);
                self.binary_imm(wide, UMin, sum, ty.element_mask())
            }
            SAddSat | SSubSat => {
                let exact = self.binary(wide, if op == SAddSat { Add } else { Sub }, a, b);
                self.clamp_signed(ty, exact)
            }
            _ => self.binary(wide, op, a, b),
        };
        self.narrow(ty, result)
    }

    pub(super) fn narrow_unary(&mut self, ty: Type, op: UnaryOp, a: Piece) -> Piece {
        let wide = container(ty);
        let spare = u128::from(wide.bits() - ty.bits());
        let extend = match op {
            UnaryOp::Abs => Extend::Sign,
            UnaryOp::CountOnes | UnaryOp::LeadingZeros => Extend::Zero,
            _ => Extend::Any,
        };
        let mut a = self.widen(ty, a, extend);
        if op == UnaryOp::TrailingZeros {
            a = self.binary_imm(wide, BinaryOp::Or, a, !ty.element_mask());
        }
        let result =
            if wide == Type::I128 { self.wide_unary(op, a) } else { self.b.push(Op::Unary(op), wide, &[a.low]).into() };
        let result = match op {
            UnaryOp::LeadingZeros => self.binary_imm(wide, BinaryOp::Sub, result, spare),
            UnaryOp::ByteSwap | UnaryOp::BitReverse => self.binary_imm(wide, BinaryOp::LShr, result, spare),
            _ => result,
        };
        self.narrow(ty, result)
    }

    pub(super) fn funnel(&mut self, ty: Type, is_left: bool, args: &[Piece]) -> Piece {
        let wide = container(ty);
        let (high, low) = (self.widen(ty, args[0], Extend::Any), self.widen(ty, args[1], Extend::Zero));
        let amount = self.widen(ty, args[2], Extend::Zero);
        let amount = match ty.bits() {
            bits if bits.is_power_of_two() => self.binary_imm(wide, BinaryOp::And, amount, (bits - 1).into()),
            bits => self.binary_imm(wide, BinaryOp::URem, amount, bits.into()),
        };
        let last_bit = self.number(wide, (ty.bits() - 1).into());
        let rest = self.binary(wide, BinaryOp::Sub, last_bit, amount);
        let [(main, main_shift), (other, other_shift)] = match is_left {
            true => [(high, BinaryOp::Shl), (low, BinaryOp::LShr)],
            false => [(low, BinaryOp::LShr), (high, BinaryOp::Shl)],
        };
        let main = self.binary(wide, main_shift, main, amount);
        // Two shifts, because one could be by the whole width.
        let other = self.binary_imm(wide, other_shift, other, 1);
        let other = self.binary(wide, other_shift, other, rest);
        let result = self.binary(wide, BinaryOp::Or, main, other);
        self.narrow(ty, result)
    }

    /// With the operands raised, the container overflows exactly when the narrow type does.
    pub(super) fn narrow_overflow(&mut self, ty: Type, op: Overflow, a: Piece, b: Piece) -> Value {
        let a = self.raise(ty, a);
        let b = match op {
            Overflow::UMul | Overflow::SMul => self.widen(ty, b, Extend::signed_if(op == Overflow::SMul)),
            _ => self.raise(ty, b),
        };
        match container(ty) {
            Type::I128 => self.wide_overflow(op, a, b),
            _ => self.b.push(Op::Overflow(op), Type::I1, &[a.low, b.low]),
        }
    }

    pub(super) fn narrow_compare(&mut self, ty: Type, cond: IntCond, a: Piece, b: Piece) -> Value {
        if ty == Type::I1 && matches!(cond, IntCond::Eq | IntCond::Ne) {
            let differ = self.b.binary(BinaryOp::Xor, a.low, b.low);
            return self.b.binary_imm(BinaryOp::Xor, differ, (cond == IntCond::Eq).into());
        }
        let [a, b] = [a, b].map(|piece| self.widen(ty, piece, Extend::signed_if(cond.is_signed())));
        self.compare(container(ty), cond, a, b)
    }

    pub(super) fn resize(&mut self, from: Type, to: Type, op: CastOp, piece: Piece) -> Piece {
        let signed = op == CastOp::SExt;
        let piece = self.widen(from, piece, if op == CastOp::Trunc { Extend::Any } else { Extend::signed_if(signed) });
        let piece = match (container(from), container(to)) {
            (Type::I128, Type::I128) => piece,
            (_, Type::I128) => {
                let low = self.b.resize(Type::I64, piece.low, signed);
                let high = if signed { self.b.binary_imm(BinaryOp::AShr, low, 63) } else { self.b.int(Type::I64, 0) };
                Piece { low, high }
            }
            (_, wide) => self.b.resize(wide, piece.low, signed).into(),
        };
        self.narrow(to, piece)
    }

    pub(super) fn int_to_float(&mut self, from: Type, to: Type, signed: bool, piece: Piece) -> Value {
        let piece = self.widen(from, piece, Extend::signed_if(signed));
        match container(from) {
            Type::I128 => self.wide_to_float(to, signed, piece),
            _ => self.b.cast(if signed { CastOp::SiToFp } else { CastOp::UiToFp }, to, piece.low),
        }
    }

    pub(super) fn float_to_int(&mut self, ty: Type, op: CastOp, value: Value) -> Piece {
        let wide = container(ty);
        let result =
            if wide == Type::I128 { self.float_to_wide(op, value) } else { self.b.cast(op, wide, value).into() };
        let result = match op {
            CastOp::FpToSiSat if wide != ty => self.clamp_signed(ty, result),
            CastOp::FpToUiSat if wide != ty => self.binary_imm(wide, BinaryOp::UMin, result, ty.element_mask()),
            _ => result,
        };
        self.narrow(ty, result)
    }
}
