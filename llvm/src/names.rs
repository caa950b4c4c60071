//! LLVM's words for our operations, shared by the reader and the writer.

use wavelift_ir::{
    AtomicOp, Axis, BinaryOp, CastOp, Denormal, Element, Flags, FloatOp, IntCond, Intrinsic, MemFlags, Op, Ordering,
    Overflow, Reduction, Rounding, Scope, UnaryOp,
};

type Words<T> = &'static [(&'static str, T)];

pub(crate) fn lookup<T: Copy>(words: &[(&str, T)], word: &str) -> Option<T> {
    words.iter().find(|entry| entry.0 == word).map(|entry| entry.1)
}

/// The first word for `value`.
pub(crate) fn word<T: PartialEq>(words: Words<T>, value: T) -> Option<&'static str> {
    words.iter().find(|entry| entry.1 == value).map(|entry| entry.0)
}

pub(crate) fn list<T>(words: &[(&str, T)]) -> String {
    words.iter().map(|entry| entry.0).collect::<Vec<_>>().join(", ")
}

/// Makes a `match` for words that are read often, which is quicker than searching a table.
macro_rules! hot_words {
    ($function:ident, $table:ident, $ty:ident: $($word:literal $variant:ident),* $(,)?) => {
        pub(crate) const $table: Words<$ty> = &[$(($word, $ty::$variant)),*];

        #[inline]
        pub(crate) fn $function(word: &str) -> Option<$ty> {
            match word {
                $($word => Some($ty::$variant),)*
                _ => None,
            }
        }
    };
}

hot_words! { binary, BINARY, BinaryOp:
    "add" Add, "sub" Sub, "mul" Mul, "udiv" UDiv, "sdiv" SDiv, "urem" URem, "srem" SRem,
    "and" And, "or" Or, "xor" Xor, "shl" Shl, "lshr" LShr, "ashr" AShr,
}
hot_words! { float, FLOAT, FloatOp: "fadd" Add, "fsub" Sub, "fmul" Mul, "fdiv" Div, "frem" Rem, "fneg" Neg }
hot_words! { cast, CASTS, CastOp:
    "trunc" Trunc, "zext" ZExt, "sext" SExt, "bitcast" Bitcast, "addrspacecast" AddrSpace,
    "fptrunc" FpTrunc, "fpext" FpExt, "fptoui" FpToUi, "fptosi" FpToSi, "uitofp" UiToFp, "sitofp" SiToFp,
}
hot_words! { int_cond, INT_CONDS, IntCond:
    "eq" Eq, "ne" Ne, "ult" Ult, "ule" Ule, "ugt" Ugt, "uge" Uge, "slt" Slt, "sle" Sle, "sgt" Sgt, "sge" Sge,
}
hot_words! { flag, FLAGS, Flags:
    "nuw" NUW, "nsw" NSW, "exact" EXACT, "disjoint" DISJOINT, "nneg" NNEG,
    "nnan" NNAN, "ninf" NINF, "nsz" NSZ, "arcp" ARCP, "contract" CONTRACT, "afn" AFN, "reassoc" REASSOC,
}

/// What `fast` stands for.
pub(crate) const FAST: Flags = Flags::NNAN
    .union(Flags::NINF)
    .union(Flags::NSZ)
    .union(Flags::ARCP)
    .union(Flags::CONTRACT)
    .union(Flags::AFN)
    .union(Flags::REASSOC);

/// By the bits of a `FloatCond`.
pub(crate) const FLOAT_CONDS: [&str; 16] =
    ["false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une", "true"];

pub(crate) const DENORMALS: Words<Denormal> = &[
    ("ieee", Denormal::Ieee),
    ("preserve-sign", Denormal::PreserveSign),
    ("positive-zero", Denormal::PositiveZero),
    ("dynamic", Denormal::Dynamic),
];

pub(crate) const FPENV_DENORMALS: Words<Denormal> = &[
    ("ieee", Denormal::Ieee),
    ("preservesign", Denormal::PreserveSign),
    ("positivezero", Denormal::PositiveZero),
    ("dynamic", Denormal::Dynamic),
];

pub(crate) const ROUNDINGS: Words<Rounding> = &[
    ("nearest", Rounding::Nearest),
    ("up", Rounding::Up),
    ("down", Rounding::Down),
    ("zero", Rounding::Zero),
    ("dynamic", Rounding::Dynamic),
];

pub(crate) const ROUNDING_ARGUMENTS: Words<Rounding> = &[
    ("round.tonearest", Rounding::Nearest),
    ("round.upward", Rounding::Up),
    ("round.downward", Rounding::Down),
    ("round.towardzero", Rounding::Zero),
    ("round.dynamic", Rounding::Dynamic),
];

/// Metadata that says all it has to say by being attached.
pub(crate) const MEMORY_PROMISES: Words<MemFlags> = &[
    ("invariant.load", MemFlags::INVARIANT),
    ("nontemporal", MemFlags::NONTEMPORAL),
    ("amdgpu.noclobber", MemFlags::NO_CLOBBER),
    ("amdgpu.no.fine.grained.memory", MemFlags::NO_FINE_GRAINED),
    ("amdgpu.no.remote.memory", MemFlags::NO_REMOTE),
    ("amdgpu.ignore.denormal.mode", MemFlags::IGNORE_DENORMAL_MODE),
];

/// The error that each flag allows, in ulps.
pub(crate) const ACCURACIES: [(f32, Flags); 3] = [(1.0, Flags::ULP_1), (2.0, Flags::ULP_2), (2.5, Flags::ULP_2_5)];

pub(crate) const SCOPES: Words<Scope> = &[
    ("singlethread", Scope::Thread),
    ("wavefront", Scope::Wave),
    ("workgroup", Scope::Workgroup),
    ("agent", Scope::Agent),
    ("", Scope::System),
];

pub(crate) const ORDERINGS: Words<Ordering> = &[
    ("monotonic", Ordering::Relaxed),
    ("unordered", Ordering::Relaxed),
    ("acquire", Ordering::Acquire),
    ("release", Ordering::Release),
    ("acq_rel", Ordering::AcqRel),
    ("seq_cst", Ordering::SeqCst),
];

#[rustfmt::skip]
pub(crate) const ATOMICS: Words<AtomicOp> = {
    use AtomicOp::*;
    &[
        ("xchg", Xchg), ("add", Add), ("sub", Sub), ("and", And), ("nand", Nand), ("or", Or), ("xor", Xor),
        ("max", SMax), ("min", SMin), ("umax", UMax), ("umin", UMin), ("uinc_wrap", UIncWrap), ("udec_wrap", UDecWrap),
        ("usub_cond", USubCond), ("usub_sat", USubSat), ("fadd", FAdd), ("fsub", FSub), ("fmax", FMax), ("fmin", FMin),
        ("fmaximum", FMaximum), ("fminimum", FMinimum), ("fmaximumnum", FMax), ("fminimumnum", FMin),
    ]
};

#[rustfmt::skip]
pub(crate) const BUFFER_ATOMICS: Words<AtomicOp> = {
    use AtomicOp::*;
    &[
        ("swap", Xchg), ("add", Add), ("sub", Sub), ("and", And), ("or", Or), ("xor", Xor),
        ("smax", SMax), ("smin", SMin), ("umax", UMax), ("umin", UMin), ("inc", UIncWrap), ("dec", UDecWrap),
        ("cond.sub.u32", USubCond), ("sub.clamp.u32", USubSat), ("fadd", FAdd), ("fmax", FMax), ("fmin", FMin),
    ]
};

#[rustfmt::skip]
pub(crate) const WAVE_REDUCTIONS: Words<Reduction> = {
    use Reduction::*;
    &[
        ("add", Add), ("sub", Sub), ("and", And), ("or", Or), ("xor", Xor),
        ("min", SMin), ("max", SMax), ("umin", UMin), ("umax", UMax),
    ]
};

#[rustfmt::skip]
pub(crate) const OVERFLOWS: Words<Overflow> = {
    use Overflow::*;
    &[("uadd", UAdd), ("sadd", SAdd), ("usub", USub), ("ssub", SSub), ("umul", UMul), ("smul", SMul)]
};

#[rustfmt::skip]
pub(crate) const MATRIX_ELEMENTS: Words<Element> = {
    use Element::*;
    &[
        ("f16", F16), ("bf16", BF16), ("f32", F32), ("f64", F64), ("xf32", Xf32), ("fp8", Fp8), ("bf8", Bf8),
        ("i32", I32), ("i8", I8), ("iu8", I8), ("iu4", I4),
    ]
};

/// Intrinsics that are one operation with the same arguments: the name after `llvm.`, and the signature.
///
/// A signature is the results, a colon and the arguments, a letter for each:
///
/// | letter | type |
/// | --- | --- |
/// | `b` `c` `s` `i` `l` | i1, i8, i16, i32, i64 |
/// | `f` `d` | f32, f64 |
/// | `H` `S` `W` | two lanes of f16, of any 16 bits, of f32 |
/// | `0` to `8`, `p` | a pointer to that address space, or to any |
/// | `T` `I` `F` | one type throughout: any, integers, floats |
/// | `n` `m` | any scalar integer; i32 or i64 |
/// | `*` | any |
///
/// `#` before a letter asks for a constant.
pub(crate) const GENERIC: &[(&str, Op, &str)] = &[
    ("ctpop", Op::Unary(UnaryOp::CountOnes), "I:I"),
    ("bswap", Op::Unary(UnaryOp::ByteSwap), "I:I"),
    ("bitreverse", Op::Unary(UnaryOp::BitReverse), "I:I"),
    ("smin", Op::Binary(BinaryOp::SMin), "I:II"),
    ("smax", Op::Binary(BinaryOp::SMax), "I:II"),
    ("umin", Op::Binary(BinaryOp::UMin), "I:II"),
    ("umax", Op::Binary(BinaryOp::UMax), "I:II"),
    ("uadd.sat", Op::Binary(BinaryOp::UAddSat), "I:II"),
    ("sadd.sat", Op::Binary(BinaryOp::SAddSat), "I:II"),
    ("usub.sat", Op::Binary(BinaryOp::USubSat), "I:II"),
    ("ssub.sat", Op::Binary(BinaryOp::SSubSat), "I:II"),
    ("fshl", Op::FunnelLeft, "I:III"),
    ("fshr", Op::FunnelRight, "I:III"),
    ("fabs", Op::Float(FloatOp::Abs), "F:F"),
    ("copysign", Op::Float(FloatOp::CopySign), "F:FF"),
    ("canonicalize", Op::Float(FloatOp::Canonicalize), "F:F"),
    ("fma", Op::Float(FloatOp::Fma), "F:FFF"),
    ("fmuladd", Op::Float(FloatOp::MulAdd), "F:FFF"),
    ("sqrt", Op::Float(FloatOp::Sqrt), "F:F"),
    ("minimumnum", Op::Float(FloatOp::Min), "F:FF"),
    ("maximumnum", Op::Float(FloatOp::Max), "F:FF"),
    ("minnum", Op::Float(FloatOp::Min), "F:FF"),
    ("maxnum", Op::Float(FloatOp::Max), "F:FF"),
    ("minimum", Op::Float(FloatOp::Minimum), "F:FF"),
    ("maximum", Op::Float(FloatOp::Maximum), "F:FF"),
    ("floor", Op::Float(FloatOp::Floor), "F:F"),
    ("ceil", Op::Float(FloatOp::Ceil), "F:F"),
    ("trunc", Op::Float(FloatOp::Trunc), "F:F"),
    ("roundeven", Op::Float(FloatOp::RoundEven), "F:F"),
    ("round", Op::Float(FloatOp::Round), "F:F"),
    ("rint", Op::Float(FloatOp::Rint), "F:F"),
    ("nearbyint", Op::Float(FloatOp::Rint), "F:F"),
    ("exp", Op::Float(FloatOp::Exp), "F:F"),
    ("exp2", Op::Float(FloatOp::Exp2), "F:F"),
    ("exp10", Op::Float(FloatOp::Exp10), "F:F"),
    ("log", Op::Float(FloatOp::Log), "F:F"),
    ("log2", Op::Float(FloatOp::Log2), "F:F"),
    ("log10", Op::Float(FloatOp::Log10), "F:F"),
    ("sin", Op::Float(FloatOp::Sin), "F:F"),
    ("cos", Op::Float(FloatOp::Cos), "F:F"),
    ("pow", Op::Float(FloatOp::Pow), "F:FF"),
    ("readcyclecounter", Op::Intrinsic(Intrinsic::CycleCounter), "l:"),
    ("trap", Op::Intrinsic(Intrinsic::Trap), ":"),
    ("stacksave", Op::Intrinsic(Intrinsic::StackSave), "5:"),
    ("stackrestore", Op::Intrinsic(Intrinsic::StackRestore), ":5"),
    ("debugtrap", Op::Intrinsic(Intrinsic::DebugTrap), ":"),
    ("set.rounding", Op::Intrinsic(Intrinsic::SetRounding), ":i"),
    ("get.rounding", Op::Intrinsic(Intrinsic::GetRounding), "i:"),
    ("flt.rounds", Op::Intrinsic(Intrinsic::GetRounding), "i:"),
];

/// Like [`GENERIC`], after `llvm.amdgcn.`.
pub(crate) const AMDGCN: &[(&str, Intrinsic, &str)] = {
    use Intrinsic::*;
    &[
        ("workitem.id.x", WorkitemId(Axis::X), "i:"),
        ("workitem.id.y", WorkitemId(Axis::Y), "i:"),
        ("workitem.id.z", WorkitemId(Axis::Z), "i:"),
        ("workgroup.id.x", WorkgroupId(Axis::X), "i:"),
        ("workgroup.id.y", WorkgroupId(Axis::Y), "i:"),
        ("workgroup.id.z", WorkgroupId(Axis::Z), "i:"),
        ("wave.id", WaveId, "i:"),
        ("wavefrontsize", WavefrontSize, "i:"),
        ("dispatch.ptr", DispatchPtr, "4:"),
        ("dispatch.id", DispatchId, "l:"),
        ("queue.ptr", QueuePtr, "4:"),
        ("kernarg.segment.ptr", KernargSegmentPtr, "4:"),
        ("implicitarg.ptr", ImplicitArgPtr, "4:"),
        ("groupstaticsize", GroupStaticSize, "i:"),
        ("is.shared", IsShared, "b:0"),
        ("is.private", IsPrivate, "b:0"),
        ("s.barrier", Barrier, ":"),
        ("s.barrier.signal", BarrierSignal, ":#i"),
        ("s.barrier.wait", BarrierWait, ":#s"),
        ("wave.barrier", WaveBarrier, ":"),
        ("sched.barrier", SchedBarrier, ":#i"),
        ("s.setprio", SetPrio, ":#s"),
        ("s.getreg", GetReg, "i:#i"),
        ("s.setreg", SetReg, ":#ii"),
        ("s.sleep", Sleep, ":#i"),
        ("s.waitcnt", Waitcnt, ":#i"),
        ("s.memtime", CycleCounter, "l:"),
        ("endpgm", Endpgm, ":"),
        ("asyncmark", AsyncMark, ":"),
        ("wait.asyncmark", WaitAsyncMark, ":#s"),
        ("ballot", Ballot, "m:b"),
        ("inverse.ballot", InverseBallot, "b:m"),
        ("mbcnt.lo", MbcntLo, "i:ii"),
        ("mbcnt.hi", MbcntHi, "i:ii"),
        ("readfirstlane", ReadFirstLane, "T:T"),
        ("readlane", ReadLane, "T:Ti"),
        ("writelane", WriteLane, "T:TiT"),
        ("update.dpp", UpdateDpp, "T:TT#i#i#i#b"),
        ("mov.dpp8", MovDpp8, "T:T#i"),
        ("permlane16", Permlane16, "T:TTii#b#b"),
        ("permlanex16", PermlaneX16, "T:TTii#b#b"),
        ("permlane64", Permlane64, "T:T"),
        ("permlane16.swap", Permlane16Swap, "ii:ii#b#b"),
        ("permlane32.swap", Permlane32Swap, "ii:ii#b#b"),
        ("ds.swizzle", DsSwizzle, "i:i#i"),
        ("ds.permute", DsPermute, "i:ii"),
        ("ds.bpermute", DsBpermute, "i:ii"),
        ("make.buffer.rsrc", MakeBufferRsrc, "p:psmi"),
        ("raw.ptr.buffer.load", BufferLoad, "*:8ii#i"),
        ("raw.ptr.buffer.store", BufferStore, ":*8ii#i"),
        ("raw.ptr.buffer.atomic.cmpswap", BufferCmpSwap, "I:II8ii#i"),
        ("raw.ptr.buffer.load.lds", BufferLoadLds(false), ":83#iii#i#i"),
        ("raw.ptr.buffer.load.async.lds", BufferLoadLds(true), ":83#iii#i#i"),
        ("load.to.lds", GlobalLoadLds(false), ":p3#i#i#i"),
        ("load.async.to.lds", GlobalLoadLds(true), ":p3#i#i#i"),
        ("global.load.lds", GlobalLoadLds(false), ":13#i#i#i"),
        ("global.load.async.lds", GlobalLoadLds(true), ":13#i#i#i"),
        ("ds.read.tr4.b64", DsReadTransposed(4), "*:3"),
        ("ds.read.tr6.b96", DsReadTransposed(6), "*:3"),
        ("ds.read.tr8.b64", DsReadTransposed(8), "*:3"),
        ("ds.read.tr16.b64", DsReadTransposed(16), "*:3"),
        ("perm", Perm, "i:iii"),
        ("alignbyte", AlignByte, "i:iii"),
        ("ubfe", Ubfe, "I:Iii"),
        ("sbfe", Sbfe, "I:Iii"),
        ("mul.u24", MulU24, "m:ii"),
        ("mul.i24", MulI24, "m:ii"),
        ("sad.u8", SadU8, "i:iii"),
        ("udot2", UDot2, "i:SSi#b"),
        ("sdot2", SDot2, "i:SSi#b"),
        ("udot4", UDot4, "i:iii#b"),
        ("sdot4", SDot4, "i:iii#b"),
        ("sudot4", SUDot4, "i:#bi#bii#b"),
        ("udot8", UDot8, "i:iii#b"),
        ("sdot8", SDot8, "i:iii#b"),
        ("rcp", Rcp, "F:F"),
        ("rsq", Rsq, "F:F"),
        ("sqrt", Sqrt, "F:F"),
        ("exp2", Exp2, "F:F"),
        ("log", Log2, "F:F"),
        ("sin", Sin, "F:F"),
        ("cos", Cos, "F:F"),
        ("fract", Fract, "F:F"),
        ("frexp.mant", FrexpMant, "F:F"),
        ("frexp.exp", FrexpExp, "n:F"),
        ("trig.preop", TrigPreop, "d:di"),
        ("fmed3", FMed3, "F:FFF"),
        ("fmad.ftz", Mad, "F:FFF"),
        ("div.scale", DivScale, "Fb:FF#b"),
        ("div.fmas", DivFmas, "F:FFFb"),
        ("div.fixup", DivFixup, "F:FFF"),
        ("fdot2", FDot2, "f:HHf#b"),
        ("fdot2.f32.bf16", FDot2Bf16, "f:SSf#b"),
        ("cvt.pkrtz", CvtPkRtz, "H:ff"),
        ("cvt.f32.fp8", CvtF32Fp8(false), "f:i#i"),
        ("cvt.f32.bf8", CvtF32Fp8(true), "f:i#i"),
        ("cvt.pk.f32.fp8", CvtPkF32Fp8(false), "W:i#b"),
        ("cvt.pk.f32.bf8", CvtPkF32Fp8(true), "W:i#b"),
        ("cvt.pk.fp8.f32", CvtPkFp8F32(false), "i:ffi#b"),
        ("cvt.pk.bf8.f32", CvtPkFp8F32(true), "i:ffi#b"),
        ("cvt.scalef32.pk.f32.fp8", ScaledFromFp8(false, Element::F32), "W:if#b"),
        ("cvt.scalef32.pk.fp8.f32", ScaledToFp8(false, Element::F32), "S:Sfff#b"),
        ("cvt.scalef32.pk.f32.bf8", ScaledFromFp8(true, Element::F32), "W:if#b"),
        ("cvt.scalef32.pk.bf8.f32", ScaledToFp8(true, Element::F32), "S:Sfff#b"),
        ("cvt.scalef32.pk.f16.fp8", ScaledFromFp8(false, Element::F16), "H:if#b"),
        ("cvt.scalef32.pk.fp8.f16", ScaledToFp8(false, Element::F16), "S:SHf#b"),
        ("cvt.scalef32.pk.f16.bf8", ScaledFromFp8(true, Element::F16), "H:if#b"),
        ("cvt.scalef32.pk.bf8.f16", ScaledToFp8(true, Element::F16), "S:SHf#b"),
        ("cvt.scalef32.pk.bf16.fp8", ScaledFromFp8(false, Element::BF16), "S:if#b"),
        ("cvt.scalef32.pk.fp8.bf16", ScaledToFp8(false, Element::BF16), "S:SSf#b"),
        ("cvt.scalef32.pk.bf16.bf8", ScaledFromFp8(true, Element::BF16), "S:if#b"),
        ("cvt.scalef32.pk.bf8.bf16", ScaledToFp8(true, Element::BF16), "S:SSf#b"),
    ]
};
