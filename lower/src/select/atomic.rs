//! Read-modify-write operations.

use wavelift_ir::{AtomicOp, Memory, Value};
use wavelift_isa::{Atomic, Cache, Op, Operand, Space};

use super::words::word_count;
use super::{Result, Selector, Words};
use crate::policy::atomic_operation;

impl Selector<'_> {
    /// The opcode, and whether it gives the old value. No operation means compare and exchange.
    pub(super) fn choose_atomic(&self, value: Value, space: Space, op: Option<AtomicOp>) -> Result<(Op, bool)> {
        // Subtracting with a clamp has no form without a result.
        let returns = self.flow.uniformity.is_used(value)
            || op == Some(AtomicOp::USubSat)
            || space == Space::Lds && op == Some(AtomicOp::Xchg);
        let opcode = atomic_operation(op.unwrap_or(AtomicOp::Xchg), self.func.ty(value)).and_then(|(kind, data)| {
            Op::atomic(space, if op.is_some() { kind } else { Atomic::CompareSwap }, data, returns)
        });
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
