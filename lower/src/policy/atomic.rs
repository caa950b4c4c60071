//! Which atomics the hardware may do by itself.

use wavelift_ir::{AddrSpace, AtomicOp, Denormal, MemFlags, Memory, Rounding, Scalar, Scope, Type};
use wavelift_isa::{Atomic, Data, Features, Op, Space};

use super::{Case, Verdict, flushes};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AtomicForm {
    Native,
    Loop,
}

/// The family of opcodes that does `op` on `ty`, if there is one.
pub(crate) fn atomic_operation(op: AtomicOp, ty: Type) -> Option<(Atomic, Data)> {
    let atomic = match op {
        AtomicOp::Xchg => Atomic::Swap,
        AtomicOp::Add | AtomicOp::FAdd => Atomic::Add,
        AtomicOp::Sub => Atomic::Sub,
        AtomicOp::And => Atomic::And,
        AtomicOp::Or => Atomic::Or,
        AtomicOp::Xor => Atomic::Xor,
        AtomicOp::SMax | AtomicOp::UMax | AtomicOp::FMax => Atomic::Max,
        AtomicOp::SMin | AtomicOp::UMin | AtomicOp::FMin => Atomic::Min,
        AtomicOp::UIncWrap => Atomic::Inc,
        AtomicOp::UDecWrap => Atomic::Dec,
        AtomicOp::USubCond => Atomic::CondSub,
        AtomicOp::USubSat => Atomic::SubClamp,
        AtomicOp::Nand | AtomicOp::FSub | AtomicOp::FMaximum | AtomicOp::FMinimum => return None,
    };
    let signed = matches!(op, AtomicOp::SMax | AtomicOp::SMin);
    let data = match (ty.scalar, ty.lanes) {
        _ if op == AtomicOp::Xchg || !ty.is_float() => match (ty.bits(), signed) {
            (32, false) => Data::U32,
            (32, true) => Data::I32,
            (64, false) => Data::U64,
            (64, true) => Data::I64,
            _ => return None,
        },
        (Scalar::F32, 1) => Data::F32,
        (Scalar::F64, 1) => Data::F64,
        (Scalar::F16, 2) => Data::PkF16,
        (Scalar::BF16, 2) => Data::PkBf16,
        _ => return None,
    };
    Some((atomic, data))
}

/// For an atomic on LDS, global or flat memory.
pub(crate) fn atomic(case: &Case, op: AtomicOp, space: AddrSpace, memory: Memory) -> Verdict<AtomicForm> {
    let looped = |reason| Verdict::new(AtomicForm::Loop, "compare-exchange loop", reason);
    let space = match space {
        AddrSpace::Local => Space::Lds,
        AddrSpace::Flat => Space::Flat,
        _ => Space::Global,
    };
    let opcode = atomic_operation(op, case.ty).and_then(|(atomic, data)| Op::atomic(space, atomic, data, true));
    if !opcode.is_some_and(|opcode| case.target.has(opcode)) {
        return looped("the target has no such instruction");
    }
    let is_arithmetic = op != AtomicOp::Xchg && case.ty.is_float();
    if space != Space::Lds && !reaches_memory(case, op, is_arithmetic, memory) {
        return looped("the instruction fails on fine-grained or remote memory")
            .unless("`!amdgpu.no.fine.grained.memory`");
    }
    if op == AtomicOp::FAdd && case.own_mode().rounding != Rounding::Nearest {
        return looped("the instruction only rounds to nearest").unless("rounding to nearest");
    }
    if is_arithmetic && !memory.flags.contains(MemFlags::IGNORE_DENORMAL_MODE) && !obeys_denormal_mode(case, op, space)
    {
        return looped("the instruction does not treat denormals as the mode does")
            .unless("`!amdgpu.ignore.denormal.mode`");
    }
    Verdict::new(AtomicForm::Native, "atomic instruction", "it obeys the mode and works on this memory")
}

/// PCIe carries only add, swap and compare-swap, and older memory controllers do no float arithmetic.
fn reaches_memory(case: &Case, op: AtomicOp, is_arithmetic: bool, memory: Memory) -> bool {
    let is_local = memory.flags.contains(MemFlags::NO_REMOTE);
    let is_modern = case.target.supports(Features::FINE_GRAINED_ATOMICS);
    matches!(op, AtomicOp::Xchg | AtomicOp::Add)
        || memory.flags.contains(MemFlags::NO_FINE_GRAINED)
        || is_local && (is_modern || !is_arithmetic)
        || is_modern && memory.scope != Scope::System
}

fn obeys_denormal_mode(case: &Case, op: AtomicOp, space: Space) -> bool {
    let mode = case.own_mode();
    if mode.input == Denormal::PositiveZero || mode.output == Denormal::PositiveZero {
        return false;
    }
    match (case.ty, space) {
        (Type::F32, Space::Lds) => true,
        (Type::F32, _) if op == AtomicOp::FAdd && !case.target.supports(Features::ATOMIC_F32_DENORMALS) => {
            flushes(mode)
        }
        _ => mode.input == Denormal::Ieee,
    }
}
