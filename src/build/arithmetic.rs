//! Operations on values.

use std::ops::{BitOr, BitOrAssign};

use wavelift_ir::{self as ir, BinaryOp as B, CastOp as C, Flags, FloatOp as F, Op, UnaryOp as U};

use super::{FunctionBuilder, Type, Value};
use crate::mirror::mirror;

mirror! {
    /// A comparison of integers or pointers.
    IntCondition for ir::IntCond {
        /// Equal.
        Eq,
        /// Not equal.
        Ne,
        /// Less, unsigned.
        Ult,
        /// Less or equal, unsigned.
        Ule,
        /// Greater, unsigned.
        Ugt,
        /// Greater or equal, unsigned.
        Uge,
        /// Less, signed.
        Slt,
        /// Less or equal, signed.
        Sle,
        /// Greater, signed.
        Sgt,
        /// Greater or equal, signed.
        Sge,
    }
}

/// A comparison of floats, named as in LLVM. With a NaN, those in `O` are false and those in `U` are true.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FloatCondition {
    /// Equal: C's `==`.
    Oeq = 1,
    /// Greater.
    Ogt,
    /// Greater or equal.
    Oge,
    /// Less.
    Olt,
    /// Less or equal.
    Ole,
    /// Less or greater.
    One,
    /// Neither is a NaN.
    Ord,
    /// Either is a NaN.
    Uno,
    /// Neither less nor greater.
    Ueq,
    /// Not less or equal.
    Ugt,
    /// Not less.
    Uge,
    /// Not greater or equal.
    Ult,
    /// Not greater.
    Ule,
    /// Not equal: C's `!=`.
    Une,
}

/// What floating-point instructions may assume and give up. Join flags with `|`. The default is none of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct FastMath(pub(super) Flags);

impl FastMath {
    /// No operand or result is a NaN: LLVM's `nnan`.
    pub const NO_NANS: FastMath = FastMath(Flags::NNAN);
    /// No operand or result is infinite: `ninf`.
    pub const NO_INFINITIES: FastMath = FastMath(Flags::NINF);
    /// The sign of a zero does not matter: `nsz`.
    pub const NO_SIGNED_ZEROS: FastMath = FastMath(Flags::NSZ);
    /// A division may multiply by the reciprocal: `arcp`.
    pub const RECIPROCAL: FastMath = FastMath(Flags::ARCP);
    /// A multiply and an add may be fused: `contract`.
    pub const CONTRACT: FastMath = FastMath(Flags::CONTRACT);
    /// The hardware's approximations will do: `afn`.
    pub const APPROXIMATE: FastMath = FastMath(Flags::AFN);
    /// Operations may be regrouped: `reassoc`.
    pub const REASSOCIATE: FastMath = FastMath(Flags::REASSOC);
    /// All of those: `fast`.
    pub const ALL: FastMath = FastMath(
        (Flags::NNAN.union(Flags::NINF).union(Flags::NSZ).union(Flags::ARCP))
            .union(Flags::CONTRACT.union(Flags::AFN).union(Flags::REASSOC)),
    );
}

impl BitOr for FastMath {
    type Output = FastMath;

    fn bitor(self, other: FastMath) -> FastMath {
        FastMath(self.0 | other.0)
    }
}

impl BitOrAssign for FastMath {
    fn bitor_assign(&mut self, other: FastMath) {
        self.0 |= other.0;
    }
}

/// A fact about one instruction that lets it be cheaper. If it is false, the result is poison.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Promise {
    /// An addition, subtraction, product, left shift or truncation fits as an unsigned number: LLVM's `nuw`.
    NoUnsignedWrap,
    /// It fits as a signed number: `nsw`.
    NoSignedWrap,
    /// A division or a right shift leaves no remainder: `exact`.
    Exact,
    /// The operands of an `or` have no bit in common: `disjoint`.
    Disjoint,
    /// A pointer addition stays within its allocation: `inbounds`.
    InBounds,
}

/// Methods whose result has the type of their first operand.
macro_rules! same_type {
    ($wrap:path { $($(#[$doc:meta])* $name:ident($first:ident $(, $rest:ident)*) = $op:path;)* }) => {$(
        $(#[$doc])*
        pub fn $name(&mut self, $first: Value $(, $rest: Value)*) -> Value {
            self.push($wrap($op), $first.ty, &[$first $(, $rest)*])
        }
    )*};
}

macro_rules! casts {
    ($($(#[$doc:meta])* $name:ident = $op:path;)*) => {$(
        $(#[$doc])*
        pub fn $name(&mut self, to: Type, value: Value) -> Value {
            self.push(Op::Cast($op), to.0, &[value])
        }
    )*};
}

/// # Integers
///
/// Both operands have one type. A division by zero gives poison, as does a shift by the width or more.
impl FunctionBuilder<'_> {
    same_type!(Op::Binary {
        /// `a + b`, wrapping.
        add(a, b) = B::Add;
        /// `a - b`, wrapping.
        sub(a, b) = B::Sub;
        /// `a * b`, wrapping.
        mul(a, b) = B::Mul;
        /// `a / b`, unsigned.
        udiv(a, b) = B::UDiv;
        /// `a / b`, signed, toward zero.
        sdiv(a, b) = B::SDiv;
        /// `a % b`, unsigned.
        urem(a, b) = B::URem;
        /// `a % b`, with the sign of `a`.
        srem(a, b) = B::SRem;
        /// `a & b`.
        and(a, b) = B::And;
        /// `a | b`.
        or(a, b) = B::Or;
        /// `a ^ b`.
        xor(a, b) = B::Xor;
        /// `a << b`.
        shl(a, b) = B::Shl;
        /// `a >> b`, filling with zeros.
        lshr(a, b) = B::LShr;
        /// `a >> b`, filling with the sign.
        ashr(a, b) = B::AShr;
        /// The lesser, signed.
        smin(a, b) = B::SMin;
        /// The greater, signed.
        smax(a, b) = B::SMax;
        /// The lesser, unsigned.
        umin(a, b) = B::UMin;
        /// The greater, unsigned.
        umax(a, b) = B::UMax;
    });
    same_type!(Op::Unary {
        /// The magnitude, wrapping.
        abs(a) = U::Abs;
    });

    /// Compares integers or pointers, and gives an `I1` for each element.
    pub fn icmp(&mut self, condition: IntCondition, a: Value, b: Value) -> Value {
        self.push(Op::ICmp(condition.inner()), ir::Type::I1.with_lanes(a.ty.lanes), &[a, b])
    }

    /// Adds a promise to the instruction that made `value`, for all its uses.
    pub fn promise(&mut self, value: Value, promise: Promise) {
        let id = self.value_id(value);
        let op = self.func().op(id);
        let wraps = matches!(op, Op::Binary(B::Add | B::Sub | B::Mul | B::Shl) | Op::Cast(C::Trunc) | Op::PtrAdd);
        let (fits, flags) = match promise {
            Promise::NoUnsignedWrap => (wraps, Flags::NUW),
            Promise::NoSignedWrap => (wraps, Flags::NSW),
            Promise::Exact => (matches!(op, Op::Binary(B::UDiv | B::SDiv | B::LShr | B::AShr)), Flags::EXACT),
            Promise::Disjoint => (op == Op::Binary(B::Or), Flags::DISJOINT),
            Promise::InBounds => (op == Op::PtrAdd, Flags::INBOUNDS | Flags::NSW),
        };
        if !fits {
            self.invalid(format!("`{op}` cannot promise {promise:?}"));
        }
        self.func().values[id].flags |= flags;
    }
}

/// # Floats
///
/// Results are correctly rounded in the current mode, unless a [`FastMath`] flag allows less. Those called approximate
/// meet the bounds in the manual's page on floating point, and do not take `F64`.
impl FunctionBuilder<'_> {
    same_type!(Op::Float {
        /// `a + b`.
        fadd(a, b) = F::Add;
        /// `a - b`.
        fsub(a, b) = F::Sub;
        /// `a * b`.
        fmul(a, b) = F::Mul;
        /// `a / b`.
        fdiv(a, b) = F::Div;
        /// C's `fmod`.
        frem(a, b) = F::Rem;
        /// `a * b + c`, rounded once.
        fma(a, b, c) = F::Fma;
        /// The square root.
        sqrt(a) = F::Sqrt;
        /// `a` with the other sign.
        fneg(a) = F::Neg;
        /// `a` without its sign.
        fabs(a) = F::Abs;
        /// `a` with the sign of `b`.
        copysign(a, b) = F::CopySign;
        /// The lesser. A NaN loses to a number.
        fmin(a, b) = F::Min;
        /// The greater. A NaN loses to a number.
        fmax(a, b) = F::Max;
        /// The nearest integer that is not greater.
        floor(a) = F::Floor;
        /// The nearest integer that is not less.
        ceil(a) = F::Ceil;
        /// `a` without its fraction.
        ftrunc(a) = F::Trunc;
        /// The nearest integer; ties go to even.
        round_even(a) = F::RoundEven;
        /// e to the power `a`, approximate.
        exp(a) = F::Exp;
        /// 2 to the power `a`, approximate.
        exp2(a) = F::Exp2;
        /// The natural logarithm, approximate.
        log(a) = F::Log;
        /// The logarithm to base 2, approximate.
        log2(a) = F::Log2;
        /// The sine, approximate.
        sin(a) = F::Sin;
        /// The cosine, approximate.
        cos(a) = F::Cos;
    });

    /// Compares floats, and gives an `I1` for each element.
    pub fn fcmp(&mut self, condition: FloatCondition, a: Value, b: Value) -> Value {
        let condition = ir::FloatCond::from_bits_retain(condition as u8);
        self.push(Op::FCmp(condition), ir::Type::I1.with_lanes(a.ty.lanes), &[a, b])
    }
}

/// # Conversions, choices and vectors
impl FunctionBuilder<'_> {
    casts! {
        /// To a narrower integer, keeping the low bits.
        trunc = C::Trunc;
        /// To a wider integer, filling with zeros.
        zext = C::ZExt;
        /// To a wider integer, filling with the sign.
        sext = C::SExt;
        /// To a narrower float, in the current mode.
        fptrunc = C::FpTrunc;
        /// To a wider float.
        fpext = C::FpExt;
        /// A float to an unsigned integer, toward zero. Out of range, it gives poison.
        fptoui = C::FpToUi;
        /// A float to a signed integer, toward zero. Out of range, it gives poison.
        fptosi = C::FpToSi;
        /// An unsigned integer to a float, in the current mode.
        uitofp = C::UiToFp;
        /// A signed integer to a float, in the current mode.
        sitofp = C::SiToFp;
        /// The same bits as another type of the same size, pointers included.
        bitcast = C::Bitcast;
        /// A pointer to or from the flat address space.
        addrspacecast = C::AddrSpace;
    }

    /// `yes` if the condition is true, and otherwise `no`. A vector of conditions chooses each element.
    pub fn select(&mut self, condition: Value, yes: Value, no: Value) -> Value {
        self.push(Op::Select, yes.ty, &[condition, yes, no])
    }

    /// A vector of these scalars. Of one, it is that scalar.
    pub fn vector(&mut self, elements: &[Value]) -> Value {
        match *elements {
            [] => self.invalid("a vector needs an element"),
            [only] => only,
            [first, ..] => {
                let count = u16::try_from(elements.len()).unwrap_or(u16::MAX);
                self.push(Op::BuildVector, first.ty.with_lanes(count), elements)
            }
        }
    }

    /// The element at an `I32` index.
    pub fn extract(&mut self, vector: Value, index: Value) -> Value {
        self.push(Op::Extract, vector.ty.element(), &[vector, index])
    }

    /// The vector with the element at an `I32` index replaced.
    pub fn insert(&mut self, vector: Value, element: Value, index: Value) -> Value {
        self.push(Op::Insert, vector.ty, &[vector, element, index])
    }
}
