//! Operations. Unless said otherwise each means what its LLVM namesake does, and works lane by lane on vectors.

use bitflags::bitflags;

use crate::{AtomicOp, Effect, FuncId, Intrinsic, MatrixOp, Memory, Symbol, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// A scalar, by its number in the function's pool. Like the next two, it stands in no block.
    Const(u32),
    /// Any value of its type, and possibly another at each use. LLVM's `poison` is read as this too.
    Undef,
    Address(Symbol),
    /// A parameter of a block. Those of the entry block are the function's.
    Param,
    /// Replaced by its argument; gone after [`crate::Function::resolve_aliases`].
    Alias,

    Unary(UnaryOp),
    Binary(BinaryOp),
    /// Whether the operation on the two arguments overflows.
    Overflow(Overflow),
    /// `(high, low, amount)`.
    FunnelLeft,
    FunnelRight,
    ICmp(IntCond),
    Float(FloatOp),
    FCmp(FloatCond),
    /// LLVM's `is.fpclass` with this mask. Looks at the bits alone.
    FClass(u16),
    Cast(CastOp),
    /// `(condition, if true, if false)`.
    Select,
    Freeze,

    /// A vector of its arguments.
    BuildVector,
    /// `(vector, index)`; the index is an `i32`.
    Extract,
    /// `(vector, element, index)`.
    Insert,

    /// `(pointer, bytes)`; the offset has the address space's [`crate::AddrSpace::offset_type`].
    PtrAdd,
    /// `(bytes)`, an `i32`. With a constant size in the entry block it is a fixed stack object.
    Alloca {
        align_log2: u8,
    },
    /// `(pointer)`.
    // Just before selection it may get a guard and a fallback too: see `lower/src/flow/guarded_loads.rs`.
    Load(Memory),
    /// `(pointer, value)`.
    Store(Memory),
    /// `(pointer, value)`; gives the old value.
    Atomic(AtomicOp, Memory),
    /// `(pointer, expected, new)`; gives the old value. Never fails spuriously.
    CmpXchg(Memory),
    Fence(Memory),
    /// `(destination, source, bytes)`, with the lesser of the two alignments.
    MemCopy(Memory),
    MemMove(Memory),
    /// `(destination, i8, bytes)`.
    MemSet(Memory),

    /// Its value is the callee's first result, if there is one.
    Call(FuncId),
    /// `(pointer, arguments...)`.
    CallIndirect,
    /// `(instruction)`: its result with this number, from 1 up.
    Result(u16),
    /// Takes the arguments of the LLVM intrinsic.
    Intrinsic(Intrinsic),
    /// `(a, b, c)` and the other arguments of the LLVM intrinsic, in its order.
    Matrix(MatrixOp),
    /// By its number in [`crate::Function::inline_asms`].
    InlineAsm(u32),
}

impl Op {
    /// Whether values of this kind stand in no block, and so may be used anywhere.
    pub const fn is_constant(self) -> bool {
        matches!(self, Op::Const(_) | Op::Undef | Op::Address(_))
    }

    /// What it does besides giving a value. A float operation that rounds dynamically also depends on
    /// [`Intrinsic::SetRounding`], and a division by zero gives some value rather than trapping.
    #[inline]
    pub fn effect(self) -> Effect {
        match self {
            Op::Load(memory) if memory.is_plain() => Effect::Reads,
            Op::Load(_) | Op::Store(_) | Op::Atomic(..) | Op::CmpXchg(_) | Op::Fence(_) => Effect::Writes,
            Op::MemCopy(_) | Op::MemMove(_) | Op::MemSet(_) => Effect::Writes,
            Op::Call(_) | Op::CallIndirect | Op::InlineAsm(_) => Effect::Writes,
            Op::Alloca { .. } => Effect::Unique,
            Op::Matrix(_) => Effect::Convergent,
            Op::Intrinsic(intrinsic) => intrinsic.effect(),
            _ => Effect::None,
        }
    }

    /// Whether the instruction's [`crate::FpMode`] is part of what it means.
    pub fn has_mode(self) -> bool {
        match self {
            Op::Float(op) => !matches!(op, FloatOp::Neg | FloatOp::Abs | FloatOp::CopySign),
            Op::Cast(op) => op.is_float_conversion(),
            Op::FCmp(_) | Op::Matrix(_) | Op::Call(_) | Op::CallIndirect | Op::InlineAsm(_) => true,
            Op::Atomic(op, _) => op.is_float(),
            Op::Intrinsic(intrinsic) => intrinsic.has_mode(),
            _ => false,
        }
    }
}

/// Integer operations on one value. The counts of zero are the width.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    Abs,
    CountOnes,
    LeadingZeros,
    TrailingZeros,
    ByteSwap,
    BitReverse,
}

/// Integer operations on two values of the result's type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    /// The high half of the full product.
    UMulHigh,
    SMulHigh,
    UDiv,
    SDiv,
    URem,
    SRem,
    And,
    Or,
    Xor,
    Shl,
    LShr,
    AShr,
    SMin,
    SMax,
    UMin,
    UMax,
    UAddSat,
    SAddSat,
    USubSat,
    SSubSat,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Overflow {
    UAdd,
    SAdd,
    USub,
    SSub,
    UMul,
    SMul,
}

/// Comparisons of integers or pointers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum IntCond {
    Eq,
    Ne,
    Ult,
    Ule,
    Ugt,
    Uge,
    Slt,
    Sle,
    Sgt,
    Sge,
}

impl IntCond {
    /// True exactly when `self` is false.
    pub const fn inverse(self) -> IntCond {
        use IntCond::*;
        [Ne, Eq, Uge, Ugt, Ule, Ult, Sge, Sgt, Sle, Slt][self as usize]
    }

    /// The same test with the operands exchanged.
    pub const fn swapped(self) -> IntCond {
        use IntCond::*;
        [Eq, Ne, Ugt, Uge, Ult, Ule, Sgt, Sge, Slt, Sle][self as usize]
    }

    pub const fn is_signed(self) -> bool {
        self as u8 >= IntCond::Slt as u8
    }
}

bitflags! {
    /// A float comparison: the outcomes for which it is true. The bits are those of LLVM's predicates.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct FloatCond: u8 {
        const EQ = 1;
        const GT = 2;
        const LT = 4;
        const UNORDERED = 8;
    }
}

impl FloatCond {
    /// The same test with the operands exchanged.
    pub const fn swapped(self) -> FloatCond {
        let bits = self.bits();
        FloatCond::from_bits_retain(bits & 9 | (bits & 2) << 1 | (bits & 4) >> 1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatOp {
    Neg,
    Abs,
    CopySign,
    Canonicalize,
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Fma,
    /// A multiply and an add that may be fused.
    MulAdd,
    Sqrt,
    /// LLVM's `minnum` and `minimumnum`: a NaN loses to a number.
    Min,
    Max,
    /// A NaN wins, and -0 is less than +0.
    Minimum,
    Maximum,
    Floor,
    Ceil,
    Trunc,
    /// To the nearest integer, ties to even.
    RoundEven,
    /// To the nearest integer, ties away from zero.
    Round,
    /// To an integer, in the rounding mode.
    Rint,
    /// `(float, i32)`.
    Ldexp,
    /// The two results of `frexp`; the exponent is an `i32`, and 0 for an infinity or a NaN.
    FrexpMantissa,
    FrexpExponent,
    Exp,
    Exp2,
    Exp10,
    Log,
    Log2,
    Log10,
    Sin,
    Cos,
    Pow,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CastOp {
    Trunc,
    ZExt,
    SExt,
    /// Between any two types of one size. That includes pointers and integers.
    Bitcast,
    AddrSpace,
    FpTrunc,
    FpExt,
    FpToUi,
    FpToSi,
    FpToUiSat,
    FpToSiSat,
    UiToFp,
    SiToFp,
}

impl CastOp {
    pub const fn is_float_conversion(self) -> bool {
        self as u8 >= CastOp::FpTrunc as u8
    }

    /// Whether it can turn a `from` into a `to`.
    pub fn is_valid(self, from: Type, to: Type) -> bool {
        use CastOp::*;
        let (integers, floats) = (from.is_int() && to.is_int(), from.is_float() && to.is_float());
        match self {
            Bitcast => from.bits() == to.bits(),
            _ if from.lanes != to.lanes => false,
            Trunc => integers && to.bits() < from.bits(),
            ZExt | SExt => integers && to.bits() > from.bits(),
            AddrSpace => from.addr_space().is_some() && to.addr_space().is_some(),
            FpTrunc => floats && to.bits() < from.bits(),
            FpExt => floats && to.bits() > from.bits(),
            FpToUi | FpToSi | FpToUiSat | FpToSiSat => from.is_float() && to.is_int(),
            UiToFp | SiToFp => from.is_int() && to.is_float(),
        }
    }
}

bitflags! {
    /// An instruction's promises and permissions. Dropping one is always correct.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u16 {
        const NUW = 1;
        /// On a pointer addition, `nusw`, which `inbounds` implies.
        const NSW = 1 << 1;
        const EXACT = 1 << 2;
        const DISJOINT = 1 << 3;
        const INBOUNDS = 1 << 4;
        /// The argument of an extension or conversion is not negative; that of a count of zeros is not zero.
        const NNEG = 1 << 5;
        const NNAN = 1 << 6;
        const NINF = 1 << 7;
        const NSZ = 1 << 8;
        const ARCP = 1 << 9;
        const CONTRACT = 1 << 10;
        const AFN = 1 << 11;
        const REASSOC = 1 << 12;
        /// An error of 1 ulp is allowed. Each of these comes with the ones before it.
        const ULP_1 = 1 << 13;
        const ULP_2 = 1 << 14;
        const ULP_2_5 = 1 << 15;
    }
}
