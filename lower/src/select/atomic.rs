//! Read-modify-write operations.

use wavelift_ir::{AtomicOp, Memory, Scalar, Type, Value};
use wavelift_isa::{Atomic, Cache, Data, Op, Operand, Space};

use super::words::word_count;
use super::{Result, Selector, Words};

/// The opcode that does `op` on `ty`, on some target. No operation means compare and exchange.
pub(crate) fn atomic_opcode(space: Space, op: Option<AtomicOp>, ty: Type, returns: bool) -> Option<Op> {
    let kind = match op {
        None => Atomic::CompareSwap,
        Some(AtomicOp::Xchg) => Atomic::Swap,
        Some(AtomicOp::Add | AtomicOp::FAdd) => Atomic::Add,
        Some(AtomicOp::Sub) => Atomic::Sub,
        Some(AtomicOp::And) => Atomic::And,
        Some(AtomicOp::Or) => Atomic::Or,
        Some(AtomicOp::Xor) => Atomic::Xor,
        Some(AtomicOp::SMax | AtomicOp::UMax | AtomicOp::FMax) => Atomic::Max,
        Some(AtomicOp::SMin | AtomicOp::UMin | AtomicOp::FMin) => Atomic::Min,
        Some(AtomicOp::UIncWrap) => Atomic::Inc,
        Some(AtomicOp::UDecWrap) => Atomic::Dec,
        Some(AtomicOp::USubCond) => Atomic::CondSub,
        Some(AtomicOp::USubSat) => Atomic::SubClamp,
        Some(AtomicOp::Nand | AtomicOp::FSub | AtomicOp::FMaximum | AtomicOp::FMinimum) => return None,
    };
    let is_signed = matches!(op, Some(AtomicOp::SMin | AtomicOp::SMax));
    let data = match (ty.scalar, ty.bits()) {
        (_, 32) if matches!(kind, Atomic::Swap | Atomic::CompareSwap) => Data::U32,
        (_, 64) if matches!(kind, Atomic::Swap | Atomic::CompareSwap) => Data::U64,
        (Scalar::Int(32), 32) => [Data::U32, Data::I32][usize::from(is_signed)],
        (Scalar::Int(64), 64) => [Data::U64, Data::I64][usize::from(is_signed)],
        (Scalar::F16, 32) => Data::PkF16,
        (Scalar::BF16, 32) => Data::PkBf16,
        (Scalar::F32, 32) => Data::F32,
        (Scalar::F64, 64) => Data::F64,
        _ => return None,
    };
    Op::atomic(space, kind, data, returns)
}

impl Selector<'_> {
    /// The opcode, and whether it gives the old value.
    pub(super) fn choose_atomic(&self, value: Value, space: Space, op: Option<AtomicOp>) -> Result<(Op, bool)> {
        // Subtracting with a clamp has no form without a result.
        let returns = self.flow.uniformity.is_used(value)
            || op == Some(AtomicOp::USubSat)
            || space == Space::Lds && op == Some(AtomicOp::Xchg);
        let opcode = atomic_opcode(space, op, self.func.ty(value), returns);
        Ok((opcode.ok_or_else(|| self.cannot_select(value))?, returns))
    }

    pub(super) fn atomic(&mut self, value: Value, op: Option<AtomicOp>, memory: Memory) -> Result {
        let args = self.args(value);
        let space = self.space_of(args[0])?;
        let (opcode, returns) = self.choose_atomic(value, space, op)?;
        let count = word_count(self.func.ty(value));
        // The new value comes before the expected one.
        let data: Words = args[1..].iter().rev().flat_map(|&arg| self.words(arg)).collect();
        let (first, second) = data.split_at(if space == Space::Lds { count } else { data.len() });
        if space != Space::Lds {
            self.protect_scalar_loads(self.alias_set_of(args[0]));
        }
        self.before_access(space, memory, true);
        let address = self.address(space, args[0], 0);
        let (def, old) = self.new_registers(if returns { count } else { 0 }, true);
        let inst = self.access(opcode, space, address, def, &[first, second]);
        inst.mods.cache.set(Cache::GLC, def != Operand::None && space != Space::Lds);
        self.set_mode(value);
        self.describe_access(args[0], memory);
        self.after_access(space, memory, true);
        self.define_words(value, &old);
        Ok(())
    }
}
