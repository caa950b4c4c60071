//! Operations that are particular to the GPU. Each means what its instruction does.

use crate::AtomicOp;

/// What an operation does besides giving a value, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    /// It may be moved, merged, speculated or dropped.
    None,
    /// Its value depends on which lanes run it: it may be dropped, or merged within a block.
    Convergent,
    /// It reads memory or the rounding mode.
    Reads,
    /// Each run gives another value: it may only be dropped.
    Unique,
    /// It must happen, in its order, but changes no memory and orders no access.
    Ordered,
    /// It may write memory or order accesses.
    Writes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Axis {
    X,
    Y,
    Z,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reduction {
    Add,
    Sub,
    And,
    Or,
    Xor,
    SMin,
    SMax,
    UMin,
    UMax,
}

/// The `llvm.amdgcn.*` intrinsic of about the same name, with the same arguments, unless said otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Intrinsic {
    WorkitemId(Axis),
    WorkgroupId(Axis),
    WaveId,
    WavefrontSize,
    DispatchPtr,
    DispatchId,
    QueuePtr,
    KernargSegmentPtr,
    ImplicitArgPtr,
    GroupStaticSize,
    IsShared,
    IsPrivate,

    Barrier,
    BarrierSignal,
    BarrierWait,
    WaveBarrier,
    SchedBarrier,
    SetPrio,
    Sleep,
    Waitcnt,
    /// `llvm.readcyclecounter` and `s.memtime`.
    CycleCounter,
    /// `llvm.trap`.
    Trap,
    DebugTrap,
    Endpgm,
    /// `llvm.set.rounding`.
    SetRounding,
    GetRounding,
    /// `s.getreg` and `s.setreg`. The rounding and denormal fields of MODE belong to the compiler.
    GetReg,
    SetReg,
    /// `llvm.stacksave`.
    StackSave,
    StackRestore,
    /// `(address of a declared variable)`: the low 32 bits of the value that the linker or the loader gives it.
    RelocConstant,
    AsyncMark,
    WaitAsyncMark,

    Ballot,
    InverseBallot,
    MbcntLo,
    MbcntHi,
    ReadFirstLane,
    ReadLane,
    WriteLane,
    UpdateDpp,
    MovDpp8,
    Permlane16,
    PermlaneX16,
    Permlane64,
    /// Has two results.
    Permlane16Swap,
    Permlane32Swap,
    DsSwizzle,
    DsPermute,
    DsBpermute,
    WaveReduce(Reduction),

    MakeBufferRsrc,
    /// `raw.ptr.buffer.load`.
    BufferLoad,
    BufferStore,
    BufferAtomic(AtomicOp),
    BufferCmpSwap,
    /// `raw.ptr.buffer.load.lds`; the `async` form if true.
    BufferLoadLds(bool),
    /// `global.load.lds` and `load.to.lds`; the `async` form if true.
    GlobalLoadLds(bool),
    /// `ds.read.tr4`, `tr6`, `tr8` or `tr16`, by the bits of an element.
    DsReadTransposed(u8),

    Perm,
    AlignByte,
    Ubfe,
    Sbfe,
    MulU24,
    MulI24,
    SadU8,
    UDot2,
    SDot2,
    UDot4,
    SDot4,
    SUDot4,
    UDot8,
    SDot8,

    Rcp,
    Rsq,
    Sqrt,
    Exp2,
    Log2,
    /// Takes turns, not radians.
    Sin,
    Cos,
    Fract,
    FrexpMant,
    FrexpExp,
    TrigPreop,
    FMed3,
    /// `fmad.ftz`: rounds twice and flushes, whatever the mode.
    Mad,
    /// Has two results.
    DivScale,
    DivFmas,
    DivFixup,
    FDot2,
    FDot2Bf16,
    CvtPkRtz,
    /// From fp8, or from bf8 if true.
    CvtF32Fp8(bool),
    CvtPkF32Fp8(bool),
    CvtPkFp8F32(bool),
    /// `cvt.scalef32.pk`, from a pair of fp8, or of bf8 if true, to a pair of f32, f16 or bf16.
    ScaledFromFp8(bool, Element),
    ScaledToFp8(bool, Element),
}

impl Intrinsic {
    pub const fn effect(self) -> Effect {
        use Intrinsic::*;
        match self {
            Barrier | BarrierSignal | BarrierWait | WaveBarrier | Waitcnt | AsyncMark | WaitAsyncMark => Effect::Writes,
            BufferStore | BufferAtomic(_) | BufferCmpSwap | BufferLoadLds(_) | GlobalLoadLds(_) => Effect::Writes,
            Trap | DebugTrap | Endpgm | SetRounding | SetReg | StackRestore => Effect::Writes,
            SchedBarrier | SetPrio | Sleep | CycleCounter | GetReg | StackSave => Effect::Ordered,
            BufferLoad | GetRounding => Effect::Reads,
            DsReadTransposed(_) => Effect::Unique,
            Ballot | InverseBallot | ReadFirstLane | ReadLane | WriteLane | UpdateDpp | MovDpp8 => Effect::Convergent,
            Permlane16 | PermlaneX16 | Permlane64 | Permlane16Swap | Permlane32Swap => Effect::Convergent,
            DsSwizzle | DsPermute | DsBpermute | WaveReduce(_) => Effect::Convergent,
            _ => Effect::None,
        }
    }

    pub(crate) const fn has_mode(self) -> bool {
        use Intrinsic::*;
        matches!(self, Rcp | Rsq | Sqrt | Exp2 | Log2 | Sin | Cos | Fract | FrexpMant | FrexpExp | TrigPreop | FMed3)
            || matches!(self, Mad | DivScale | DivFmas | DivFixup | FDot2 | FDot2Bf16 | CvtPkRtz | BufferAtomic(_))
            || matches!(self, CvtF32Fp8(_) | CvtPkF32Fp8(_) | CvtPkFp8F32(_) | GetRounding)
            || matches!(self, ScaledFromFp8(..) | ScaledToFp8(..))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MatrixFamily {
    Wmma,
    Mfma,
}

/// The elements of a matrix, whatever IR type carries them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Element {
    I4,
    I8,
    I32,
    Fp8,
    Bf8,
    F16,
    BF16,
    /// An f32 of which only the high 19 bits count.
    Xf32,
    F32,
    F64,
}

/// A product of an `m` by `k` and a `k` by `n` matrix, plus a third, spread over the lanes of a wave.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MatrixOp {
    pub family: MatrixFamily,
    pub m: u8,
    pub n: u8,
    pub k: u8,
    pub a: Element,
    pub b: Element,
    pub accumulator: Element,
}
