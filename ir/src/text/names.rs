//! The words of the text form, shared by the printer and the parser.

use std::fmt;

use crate::{
    AtomicOp, Axis, BinaryOp as B, CastOp as C, Denormal, Element, Flags, FloatCond, FloatOp as F, FuncId, IntCond,
    Intrinsic as I, MatrixFamily, MatrixOp, MemFlags, Memory, Op, Ordering, Overflow, Reduction, Rounding, Scope,
    UnaryOp as U,
};

pub(super) type Names<T> = &'static [(&'static str, T)];

pub(super) fn name_of<T: PartialEq>(names: Names<T>, item: T) -> &'static str {
    names.iter().find(|(_, other)| *other == item).map_or("?", |(name, _)| name)
}

pub(super) fn lookup<T: Copy>(names: Names<T>, word: &str) -> Option<T> {
    names.iter().find(|(name, _)| *name == word).map(|&(_, item)| item)
}

/// Stands for the access in [`OPS`]; an instruction's attributes give the real one.
pub(super) const ACCESS: Memory =
    Memory { align_log2: 0, ordering: Ordering::NotAtomic, scope: Scope::System, flags: MemFlags::empty() };

macro_rules! ops {
    ($($wrap:expr => { $($name:literal $item:expr),* $(,)? })*) => { &[$($(($name, $wrap($item)),)*)*] };
}

/// The operations that have a name of their own. `Display` composes the others.
#[rustfmt::skip]
pub(super) const OPS: Names<Op> = ops! {
    std::convert::identity => {
        "funnel_left" Op::FunnelLeft, "funnel_right" Op::FunnelRight, "select" Op::Select, "freeze" Op::Freeze,
        "vector" Op::BuildVector, "extract" Op::Extract, "insert" Op::Insert, "ptr_add" Op::PtrAdd,
        "load" Op::Load(ACCESS), "store" Op::Store(ACCESS), "cmpxchg" Op::CmpXchg(ACCESS), "fence" Op::Fence(ACCESS),
        "memcpy" Op::MemCopy(ACCESS), "memmove" Op::MemMove(ACCESS), "memset" Op::MemSet(ACCESS),
        "call_indirect" Op::CallIndirect,
    }
    Op::Unary => {
        "abs" U::Abs, "count_ones" U::CountOnes, "leading_zeros" U::LeadingZeros, "trailing_zeros" U::TrailingZeros,
        "byte_swap" U::ByteSwap, "bit_reverse" U::BitReverse,
    }
    Op::Binary => {
        "add" B::Add, "sub" B::Sub, "mul" B::Mul, "umul_high" B::UMulHigh, "smul_high" B::SMulHigh, "udiv" B::UDiv,
        "sdiv" B::SDiv, "urem" B::URem, "srem" B::SRem, "and" B::And, "or" B::Or, "xor" B::Xor, "shl" B::Shl,
        "lshr" B::LShr, "ashr" B::AShr, "smin" B::SMin, "smax" B::SMax, "umin" B::UMin, "umax" B::UMax,
        "uadd_sat" B::UAddSat, "sadd_sat" B::SAddSat, "usub_sat" B::USubSat, "ssub_sat" B::SSubSat,
    }
    Op::Overflow => {
        "overflow.uadd" Overflow::UAdd, "overflow.sadd" Overflow::SAdd, "overflow.usub" Overflow::USub,
        "overflow.ssub" Overflow::SSub, "overflow.umul" Overflow::UMul, "overflow.smul" Overflow::SMul,
    }
    Op::ICmp => {
        "icmp.eq" IntCond::Eq, "icmp.ne" IntCond::Ne, "icmp.ult" IntCond::Ult, "icmp.ule" IntCond::Ule,
        "icmp.ugt" IntCond::Ugt, "icmp.uge" IntCond::Uge, "icmp.slt" IntCond::Slt, "icmp.sle" IntCond::Sle,
        "icmp.sgt" IntCond::Sgt, "icmp.sge" IntCond::Sge,
    }
    Op::Float => {
        "fneg" F::Neg, "fabs" F::Abs, "copysign" F::CopySign, "canonicalize" F::Canonicalize, "fadd" F::Add,
        "fsub" F::Sub, "fmul" F::Mul, "fdiv" F::Div, "frem" F::Rem, "fma" F::Fma, "fmuladd" F::MulAdd, "sqrt" F::Sqrt,
        "fmin" F::Min, "fmax" F::Max, "fminimum" F::Minimum, "fmaximum" F::Maximum, "floor" F::Floor, "ceil" F::Ceil,
        "ftrunc" F::Trunc, "round_even" F::RoundEven, "round" F::Round, "rint" F::Rint, "ldexp" F::Ldexp,
        "frexp_mantissa" F::FrexpMantissa, "frexp_exponent" F::FrexpExponent, "exp" F::Exp, "exp2" F::Exp2,
        "exp10" F::Exp10, "log" F::Log, "log2" F::Log2, "log10" F::Log10, "sin" F::Sin, "cos" F::Cos, "pow" F::Pow,
    }
    Op::Cast => {
        "trunc" C::Trunc, "zext" C::ZExt, "sext" C::SExt, "bitcast" C::Bitcast, "addrspacecast" C::AddrSpace,
        "fptrunc" C::FpTrunc, "fpext" C::FpExt, "fptoui" C::FpToUi, "fptosi" C::FpToSi, "fptoui_sat" C::FpToUiSat,
        "fptosi_sat" C::FpToSiSat, "uitofp" C::UiToFp, "sitofp" C::SiToFp,
    }
    Op::Intrinsic => {
        "workitem_id.x" I::WorkitemId(Axis::X), "workitem_id.y" I::WorkitemId(Axis::Y),
        "workitem_id.z" I::WorkitemId(Axis::Z), "workgroup_id.x" I::WorkgroupId(Axis::X),
        "workgroup_id.y" I::WorkgroupId(Axis::Y), "workgroup_id.z" I::WorkgroupId(Axis::Z), "wave_id" I::WaveId,
        "wave_size" I::WavefrontSize, "dispatch_ptr" I::DispatchPtr, "dispatch_id" I::DispatchId,
        "queue_ptr" I::QueuePtr, "kernarg_ptr" I::KernargSegmentPtr, "implicit_arg_ptr" I::ImplicitArgPtr,
        "group_static_size" I::GroupStaticSize, "is_shared" I::IsShared, "is_private" I::IsPrivate,

        "barrier" I::Barrier, "barrier_signal" I::BarrierSignal, "barrier_wait" I::BarrierWait,
        "wave_barrier" I::WaveBarrier, "sched_barrier" I::SchedBarrier, "set_prio" I::SetPrio, "sleep" I::Sleep,
        "waitcnt" I::Waitcnt, "cycle_counter" I::CycleCounter, "trap" I::Trap, "debug_trap" I::DebugTrap,
        "endpgm" I::Endpgm, "set_rounding" I::SetRounding, "get_rounding" I::GetRounding, "async_mark" I::AsyncMark,
        "wait_async_mark" I::WaitAsyncMark, "get_reg" I::GetReg, "set_reg" I::SetReg, "stack_save" I::StackSave,
        "stack_restore" I::StackRestore, "reloc_constant" I::RelocConstant,

        "ballot" I::Ballot, "inverse_ballot" I::InverseBallot, "mbcnt_lo" I::MbcntLo, "mbcnt_hi" I::MbcntHi,
        "read_first_lane" I::ReadFirstLane, "read_lane" I::ReadLane, "write_lane" I::WriteLane,
        "update_dpp" I::UpdateDpp, "mov_dpp8" I::MovDpp8, "permlane16" I::Permlane16, "permlanex16" I::PermlaneX16,
        "permlane64" I::Permlane64, "permlane16_swap" I::Permlane16Swap, "permlane32_swap" I::Permlane32Swap,
        "ds_swizzle" I::DsSwizzle, "ds_permute" I::DsPermute, "ds_bpermute" I::DsBpermute,
        "wave_reduce.add" I::WaveReduce(Reduction::Add), "wave_reduce.sub" I::WaveReduce(Reduction::Sub),
        "wave_reduce.and" I::WaveReduce(Reduction::And), "wave_reduce.or" I::WaveReduce(Reduction::Or),
        "wave_reduce.xor" I::WaveReduce(Reduction::Xor), "wave_reduce.smin" I::WaveReduce(Reduction::SMin),
        "wave_reduce.smax" I::WaveReduce(Reduction::SMax), "wave_reduce.umin" I::WaveReduce(Reduction::UMin),
        "wave_reduce.umax" I::WaveReduce(Reduction::UMax),

        "make_buffer_rsrc" I::MakeBufferRsrc, "buffer_load" I::BufferLoad, "buffer_store" I::BufferStore,
        "buffer_cmpswap" I::BufferCmpSwap, "buffer_load_lds" I::BufferLoadLds(false),
        "buffer_load_lds.async" I::BufferLoadLds(true), "global_load_lds" I::GlobalLoadLds(false),
        "global_load_lds.async" I::GlobalLoadLds(true), "ds_read_tr4" I::DsReadTransposed(4),
        "ds_read_tr6" I::DsReadTransposed(6), "ds_read_tr8" I::DsReadTransposed(8),
        "ds_read_tr16" I::DsReadTransposed(16),

        "perm" I::Perm, "align_byte" I::AlignByte, "ubfe" I::Ubfe, "sbfe" I::Sbfe, "mul_u24" I::MulU24,
        "mul_i24" I::MulI24, "sad_u8" I::SadU8, "udot2" I::UDot2, "sdot2" I::SDot2, "udot4" I::UDot4,
        "sdot4" I::SDot4, "sudot4" I::SUDot4, "udot8" I::UDot8, "sdot8" I::SDot8,

        "hw.rcp" I::Rcp, "hw.rsq" I::Rsq, "hw.sqrt" I::Sqrt, "hw.exp2" I::Exp2, "hw.log2" I::Log2, "hw.sin" I::Sin,
        "hw.cos" I::Cos, "hw.fract" I::Fract, "hw.frexp_mant" I::FrexpMant, "hw.frexp_exp" I::FrexpExp,
        "trig_preop" I::TrigPreop, "fmed3" I::FMed3, "mad" I::Mad, "div_scale" I::DivScale, "div_fmas" I::DivFmas,
        "div_fixup" I::DivFixup, "fdot2" I::FDot2, "fdot2_bf16" I::FDot2Bf16, "cvt_pk_rtz" I::CvtPkRtz,
        "cvt_f32_fp8" I::CvtF32Fp8(false), "cvt_f32_bf8" I::CvtF32Fp8(true), "cvt_pk_f32_fp8" I::CvtPkF32Fp8(false),
        "cvt_pk_f32_bf8" I::CvtPkF32Fp8(true), "cvt_pk_fp8_f32" I::CvtPkFp8F32(false),
        "cvt_pk_bf8_f32" I::CvtPkFp8F32(true),
        "cvt_scaled_f32_fp8" I::ScaledFromFp8(false, Element::F32),
        "cvt_scaled_fp8_f32" I::ScaledToFp8(false, Element::F32),
        "cvt_scaled_f32_bf8" I::ScaledFromFp8(true, Element::F32),
        "cvt_scaled_bf8_f32" I::ScaledToFp8(true, Element::F32),
        "cvt_scaled_f16_fp8" I::ScaledFromFp8(false, Element::F16),
        "cvt_scaled_fp8_f16" I::ScaledToFp8(false, Element::F16),
        "cvt_scaled_f16_bf8" I::ScaledFromFp8(true, Element::F16),
        "cvt_scaled_bf8_f16" I::ScaledToFp8(true, Element::F16),
        "cvt_scaled_bf16_fp8" I::ScaledFromFp8(false, Element::BF16),
        "cvt_scaled_fp8_bf16" I::ScaledToFp8(false, Element::BF16),
        "cvt_scaled_bf16_bf8" I::ScaledFromFp8(true, Element::BF16),
        "cvt_scaled_bf8_bf16" I::ScaledToFp8(true, Element::BF16),
    }
};

/// In the order of their bits.
pub(super) const FLOAT_CONDS: [&str; 16] =
    ["false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une", "true"];

#[rustfmt::skip]
pub(super) const ATOMICS: Names<AtomicOp> = {
    use AtomicOp::*;
    &[
        ("xchg", Xchg), ("add", Add), ("sub", Sub), ("and", And), ("nand", Nand), ("or", Or), ("xor", Xor),
        ("smax", SMax), ("smin", SMin), ("umax", UMax), ("umin", UMin), ("uinc_wrap", UIncWrap),
        ("udec_wrap", UDecWrap), ("usub_cond", USubCond), ("usub_sat", USubSat), ("fadd", FAdd), ("fsub", FSub),
        ("fmax", FMax), ("fmin", FMin), ("fmaximum", FMaximum), ("fminimum", FMinimum),
    ]
};

pub(super) const MATRIX_FAMILIES: Names<MatrixFamily> = &[("wmma", MatrixFamily::Wmma), ("mfma", MatrixFamily::Mfma)];

#[rustfmt::skip]
pub(super) const ELEMENTS: Names<Element> = {
    use Element::*;
    &[
        ("i4", I4), ("i8", I8), ("i32", I32), ("fp8", Fp8), ("bf8", Bf8), ("f16", F16), ("bf16", BF16), ("xf32", Xf32),
        ("f32", F32), ("f64", F64),
    ]
};

#[rustfmt::skip]
pub(super) const FLAGS: Names<Flags> = &[
    ("nuw", Flags::NUW), ("nsw", Flags::NSW), ("exact", Flags::EXACT), ("disjoint", Flags::DISJOINT),
    ("inbounds", Flags::INBOUNDS), ("nneg", Flags::NNEG), ("nnan", Flags::NNAN), ("ninf", Flags::NINF),
    ("nsz", Flags::NSZ), ("arcp", Flags::ARCP), ("contract", Flags::CONTRACT), ("afn", Flags::AFN),
    ("reassoc", Flags::REASSOC),
];

/// From loosest to tightest.
pub(super) const ULPS: Names<Flags> = &[
    ("2.5", Flags::ULP_1.union(Flags::ULP_2).union(Flags::ULP_2_5)),
    ("2", Flags::ULP_1.union(Flags::ULP_2)),
    ("1", Flags::ULP_1),
];

#[rustfmt::skip]
pub(super) const MEM_FLAGS: Names<MemFlags> = &[
    ("volatile", MemFlags::VOLATILE), ("nontemporal", MemFlags::NONTEMPORAL), ("invariant", MemFlags::INVARIANT),
    ("no_clobber", MemFlags::NO_CLOBBER), ("no_fine_grained", MemFlags::NO_FINE_GRAINED),
    ("no_remote", MemFlags::NO_REMOTE), ("ignore_denormal_mode", MemFlags::IGNORE_DENORMAL_MODE),
    ("not_private", MemFlags::NOT_PRIVATE), ("orders_only_local", MemFlags::ORDERS_ONLY_LOCAL),
    ("orders_only_global", MemFlags::ORDERS_ONLY_GLOBAL),
];

#[rustfmt::skip]
pub(super) const ORDERINGS: Names<Ordering> = &[
    ("relaxed", Ordering::Relaxed), ("acquire", Ordering::Acquire), ("release", Ordering::Release),
    ("acq_rel", Ordering::AcqRel), ("seq_cst", Ordering::SeqCst),
];

#[rustfmt::skip]
pub(super) const SCOPES: Names<Scope> = &[
    ("thread", Scope::Thread), ("wave", Scope::Wave), ("workgroup", Scope::Workgroup), ("agent", Scope::Agent),
    ("system", Scope::System),
];

#[rustfmt::skip]
pub(super) const DENORMALS: Names<Denormal> = &[
    ("ieee", Denormal::Ieee), ("preserve-sign", Denormal::PreserveSign), ("positive-zero", Denormal::PositiveZero),
    ("dynamic", Denormal::Dynamic),
];

#[rustfmt::skip]
pub(super) const ROUNDINGS: Names<Rounding> = &[
    ("nearest", Rounding::Nearest), ("up", Rounding::Up), ("down", Rounding::Down), ("zero", Rounding::Zero),
    ("dynamic", Rounding::Dynamic),
];

/// The access that an operation describes.
pub(super) fn access_mut(op: &mut Op) -> Option<&mut Memory> {
    match op {
        Op::Load(memory) | Op::Store(memory) | Op::Atomic(_, memory) | Op::CmpXchg(memory) => Some(memory),
        Op::Fence(memory) | Op::MemCopy(memory) | Op::MemMove(memory) | Op::MemSet(memory) => Some(memory),
        _ => None,
    }
}

/// The operation with this name. An access is plain and unaligned; a callee or a text is number 0.
pub fn op_named(name: &str) -> Option<Op> {
    lookup(OPS, name).or_else(|| composed_op(name))
}

/// The operation with a name that is not in [`OPS`]. What follows the name gives a callee, a text or an alignment.
pub(super) fn composed_op(name: &str) -> Option<Op> {
    let (family, variant) = name.split_once('.').unwrap_or((name, ""));
    Some(match family {
        "alloca" if family == name => Op::Alloca { align_log2: 0 },
        "call" if family == name => Op::Call(FuncId::from_u32(0)),
        "asm" if family == name => Op::InlineAsm(0),
        "fclass" => Op::FClass(variant.parse().ok()?),
        "result" => Op::Result(variant.parse().ok()?),
        "fcmp" => Op::FCmp(FloatCond::from_bits(FLOAT_CONDS.iter().position(|&cond| cond == variant)? as u8)?),
        "atomic" => Op::Atomic(lookup(ATOMICS, variant)?, ACCESS),
        "buffer_atomic" => Op::Intrinsic(I::BufferAtomic(lookup(ATOMICS, variant)?)),
        _ => {
            let family = lookup(MATRIX_FAMILIES, family)?;
            let (shape, elements) = variant.split_once('.')?;
            let shape: Vec<u8> = shape.split('x').map(|size| size.parse().ok()).collect::<Option<_>>()?;
            let elements: Vec<_> = elements.split('.').map(|name| lookup(ELEMENTS, name)).collect::<Option<_>>()?;
            let ([m, n, k], [a, b, accumulator]) = (shape.try_into().ok()?, elements.try_into().ok()?);
            Op::Matrix(MatrixOp { family, m, n, k, a, b, accumulator })
        }
    })
}

/// The operation's name in the text form.
impl fmt::Display for Op {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Op::Const(_) => f.write_str("constant"),
            Op::Undef => f.write_str("undef"),
            Op::Address(_) => f.write_str("address"),
            Op::Param => f.write_str("parameter"),
            Op::Alias => f.write_str("alias"),
            Op::Alloca { .. } => f.write_str("alloca"),
            Op::Call(_) => f.write_str("call"),
            Op::InlineAsm(_) => f.write_str("asm"),
            Op::FClass(mask) => write!(f, "fclass.{mask}"),
            Op::Result(index) => write!(f, "result.{index}"),
            Op::FCmp(cond) => write!(f, "fcmp.{}", FLOAT_CONDS[usize::from(cond.bits() & 15)]),
            Op::Atomic(op, _) => write!(f, "atomic.{}", name_of(ATOMICS, op)),
            Op::Intrinsic(I::BufferAtomic(op)) => write!(f, "buffer_atomic.{}", name_of(ATOMICS, op)),
            Op::Matrix(op) => {
                let [a, b, c] = [op.a, op.b, op.accumulator].map(|element| name_of(ELEMENTS, element));
                write!(f, "{}.{}x{}x{}.{a}.{b}.{c}", name_of(MATRIX_FAMILIES, op.family), op.m, op.n, op.k)
            }
            mut op => {
                if let Some(memory) = access_mut(&mut op) {
                    *memory = ACCESS;
                }
                f.write_str(name_of(OPS, op))
            }
        }
    }
}

/// Finds a mode by its word, or lists the words.
fn parse_mode_word<T: Copy>(names: Names<T>, word: &str) -> Result<T, String> {
    lookup(names, word).ok_or_else(|| {
        let words: Vec<&str> = names.iter().map(|&(name, _)| name).collect();
        format!("unknown mode {word:?}; the modes are {}", words.join(", "))
    })
}

impl std::str::FromStr for Denormal {
    type Err = String;

    fn from_str(word: &str) -> Result<Denormal, String> {
        parse_mode_word(DENORMALS, word)
    }
}

impl std::str::FromStr for Rounding {
    type Err = String;

    fn from_str(word: &str) -> Result<Rounding, String> {
        parse_mode_word(ROUNDINGS, word)
    }
}
