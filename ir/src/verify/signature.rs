//! The operands and results of each intrinsic.

use crate::{AddrSpace, AtomicOp, Element, Intrinsic, Scalar, Type};

/// What may stand as an operand or a result.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Slot {
    Is(Type),
    OneOf(&'static [Type]),
    /// An integer constant.
    Immediate,
    LikeResult,
    LikeFirst,
    /// Any type but void.
    Any,
}

pub(crate) struct Signature {
    pub result: Slot,
    pub operands: &'static [Slot],
    pub second_result: Option<Type>,
}

const fn pointer(space: AddrSpace) -> Slot {
    Slot::Is(Type::ptr(space))
}

const VOID: Slot = Slot::Is(Type::VOID);
const I1: Slot = Slot::Is(Type::I1);
const I16: Slot = Slot::Is(Type::I16);
const I32: Slot = Slot::Is(Type::I32);
const I64: Slot = Slot::Is(Type::I64);
const F32: Slot = Slot::Is(Type::F32);
const F64: Slot = Slot::Is(Type::F64);
const I16X2: Slot = Slot::Is(Type::I16.with_lanes(2));
const F16X2: Slot = Slot::Is(Type::F16.with_lanes(2));
const F32X2: Slot = Slot::Is(Type::F32.with_lanes(2));
const BF16_PAIR: Slot = Slot::Is(Type::BF16.with_lanes(2));
const BF16X2: Slot = Slot::OneOf(&[Type::BF16.with_lanes(2), Type::I16.with_lanes(2)]);
const FLAT: Slot = pointer(AddrSpace::Flat);
const LOCAL: Slot = pointer(AddrSpace::Local);
const PRIVATE: Slot = pointer(AddrSpace::Private);
const CONSTANT: Slot = pointer(AddrSpace::Constant);
const RESOURCE: Slot = pointer(AddrSpace::BufferResource);
const I32_OR_I64: Slot = Slot::OneOf(&[Type::I32, Type::I64]);
const FLOAT: Slot = Slot::OneOf(&[Type::F16, Type::F32, Type::F64]);
const F16_OR_F32: Slot = Slot::OneOf(&[Type::F16, Type::F32]);
const F32_OR_F64: Slot = Slot::OneOf(&[Type::F32, Type::F64]);
const ATOMIC_FLOAT: Slot = Slot::OneOf(&[Type::F32, Type::F64, Type::F16.with_lanes(2), Type::BF16.with_lanes(2)]);
const ATOMIC_BITS: Slot = Slot::OneOf(&[Type::I32, Type::I64, Type::F32, Type::F64]);
const fn pointers<const N: usize>(spaces: [AddrSpace; N]) -> [Type; N] {
    let mut types = [Type::VOID; N];
    let mut index = 0;
    while index < N {
        types[index].scalar = Scalar::Ptr(spaces[index]);
        index += 1;
    }
    types
}
const WIDE_POINTER: Slot = Slot::OneOf(&pointers([AddrSpace::Flat, AddrSpace::Global, AddrSpace::Constant]));
const ANY_BUFFER: Slot = Slot::OneOf(&pointers([AddrSpace::BufferResource, AddrSpace::BufferFat]));
const LDS_SOURCE: Slot =
    Slot::OneOf(&pointers([AddrSpace::Global, AddrSpace::Flat, AddrSpace::Constant, AddrSpace::BufferFat]));
const IMM: Slot = Slot::Immediate;
const SAME: Slot = Slot::LikeResult;
const ANY: Slot = Slot::Any;

pub(crate) fn signature(intrinsic: Intrinsic) -> Signature {
    use Intrinsic::*;
    let (result, operands): (Slot, &[Slot]) = match intrinsic {
        WorkitemId(_) | WorkgroupId(_) | WaveId | WavefrontSize | GroupStaticSize | GetRounding => (I32, &[]),
        DispatchPtr | QueuePtr | KernargSegmentPtr | ImplicitArgPtr => (CONSTANT, &[]),
        DispatchId | CycleCounter => (I64, &[]),
        IsShared | IsPrivate => (I1, &[FLAT]),

        Barrier | WaveBarrier | Trap | DebugTrap | Endpgm | AsyncMark => (VOID, &[]),
        BarrierSignal | BarrierWait | SchedBarrier | SetPrio | Sleep | Waitcnt | WaitAsyncMark => (VOID, &[IMM]),
        SetRounding => (VOID, &[I32]),
        GetReg => (I32, &[IMM]),
        SetReg => (VOID, &[IMM, I32]),
        StackSave => (PRIVATE, &[]),
        StackRestore => (VOID, &[PRIVATE]),
        RelocConstant => (I32, &[WIDE_POINTER]),

        Ballot => (I32_OR_I64, &[I1]),
        InverseBallot => (I1, &[I32_OR_I64]),
        MbcntLo | MbcntHi | DsPermute | DsBpermute => (I32, &[I32, I32]),
        ReadFirstLane | Permlane64 => (ANY, &[SAME]),
        ReadLane => (ANY, &[SAME, I32]),
        WriteLane => (ANY, &[SAME, I32, SAME]),
        UpdateDpp => (ANY, &[SAME, SAME, IMM, IMM, IMM, IMM]),
        MovDpp8 => (ANY, &[SAME, IMM]),
        Permlane16 | PermlaneX16 => (ANY, &[SAME, SAME, I32, I32, IMM, IMM]),
        Permlane16Swap | Permlane32Swap => (I32, &[I32, I32, IMM, IMM]),
        DsSwizzle => (I32, &[I32, IMM]),
        WaveReduce(_) => (I32_OR_I64, &[SAME, IMM]),

        MakeBufferRsrc => (ANY_BUFFER, &[WIDE_POINTER, I16, I32_OR_I64, I32]),
        BufferLoad => (ANY, &[RESOURCE, I32, I32, IMM]),
        BufferStore => (VOID, &[ANY, RESOURCE, I32, I32, IMM]),
        BufferAtomic(op) => {
            let value = if op.is_float() { ATOMIC_FLOAT } else { I32_OR_I64 };
            (if op == AtomicOp::Xchg { ATOMIC_BITS } else { value }, &[SAME, RESOURCE, I32, I32, IMM])
        }
        BufferCmpSwap => (I32_OR_I64, &[SAME, SAME, RESOURCE, I32, I32, IMM]),
        BufferLoadLds(_) => (VOID, &[RESOURCE, LOCAL, IMM, I32, I32, IMM, IMM]),
        GlobalLoadLds(_) => (VOID, &[LDS_SOURCE, LOCAL, IMM, IMM, IMM]),
        DsReadTransposed(_) => (ANY, &[LOCAL]),

        Perm | AlignByte | SadU8 => (I32, &[I32, I32, I32]),
        Ubfe | Sbfe => (I32_OR_I64, &[SAME, I32, I32]),
        MulU24 | MulI24 => (I32_OR_I64, &[I32, I32]),
        UDot2 | SDot2 => (I32, &[I16X2, I16X2, I32, IMM]),
        UDot4 | SDot4 | UDot8 | SDot8 => (I32, &[I32, I32, I32, IMM]),
        SUDot4 => (I32, &[IMM, I32, IMM, I32, I32, IMM]),

        Rcp | Rsq | Sqrt | Fract | FrexpMant => (FLOAT, &[SAME]),
        Exp2 | Log2 | Sin | Cos => (F16_OR_F32, &[SAME]),
        FrexpExp => (Slot::OneOf(&[Type::I16, Type::I32]), &[FLOAT]),
        TrigPreop => (F64, &[F64, I32]),
        FMed3 | Mad => (F16_OR_F32, &[SAME, SAME, SAME]),
        DivScale => (F32_OR_F64, &[SAME, SAME, IMM]),
        DivFmas => (F32_OR_F64, &[SAME, SAME, SAME, I1]),
        DivFixup => (FLOAT, &[SAME, SAME, SAME]),
        FDot2 => (F32, &[F16X2, F16X2, F32, IMM]),
        FDot2Bf16 => (F32, &[BF16X2, Slot::LikeFirst, F32, IMM]),
        CvtPkRtz => (F16X2, &[F32, F32]),
        CvtF32Fp8(_) => (F32, &[I32, IMM]),
        CvtPkF32Fp8(_) => (F32X2, &[I32, IMM]),
        CvtPkFp8F32(_) => (I32, &[F32, F32, I32, IMM]),
        ScaledFromFp8(_, Element::F16) => (F16X2, &[I32, F32, IMM]),
        ScaledFromFp8(_, Element::BF16) => (BF16_PAIR, &[I32, F32, IMM]),
        ScaledFromFp8(..) => (F32X2, &[I32, F32, IMM]),
        ScaledToFp8(_, Element::F16) => (I16X2, &[I16X2, F16X2, F32, IMM]),
        ScaledToFp8(_, Element::BF16) => (I16X2, &[I16X2, BF16_PAIR, F32, IMM]),
        ScaledToFp8(..) => (I16X2, &[I16X2, F32, F32, F32, IMM]),
    };
    let second_result = match intrinsic {
        Permlane16Swap | Permlane32Swap => Some(Type::I32),
        DivScale => Some(Type::I1),
        _ => None,
    };
    Signature { result, operands, second_result }
}
