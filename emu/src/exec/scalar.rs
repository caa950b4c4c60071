//! Running the scalar unit's integer instructions.

use wavelift_isa::{Inst, Operand};

use super::Context;
use crate::semantics::scalar::{Flag, Scalar, Wiring};
use crate::semantics::types::Type;

impl Context<'_, '_> {
    pub(super) fn scalar(&mut self, inst: &Inst, scalar: &Scalar) {
        let wave = &mut *self.wave;
        let source = |index: usize| {
            let operand = inst.srcs[index];
            operand.value(inst.op.info().srcs[index].data).unwrap_or_else(|| wave.scalar(operand))
        };
        let immediate = match scalar.source {
            Type::Signed(_) => inst.mods.imm as i16 as u64,
            _ => u64::from(inst.mods.imm as u16),
        };
        let exec = Operand::reg(wavelift_isa::Reg::EXEC, (scalar.result.bits() / 32) as u8);
        let values = match scalar.wiring {
            Wiring::Plain => [source(0), source(1)],
            Wiring::Immediate if inst.srcs[0] == Operand::None => [immediate, 0],
            Wiring::Immediate => [source(0), immediate],
            Wiring::Update => [wave.scalar(inst.defs[0]), source(0)],
            Wiring::UpdateImmediate => [wave.scalar(inst.defs[0]), immediate],
            Wiring::SaveExec | Wiring::WriteExec => [source(0), wave.scalar(exec)],
        };
        let (a, b) = (scalar.source.integer(values[0]), scalar.source.integer(values[1]));
        let exact = (scalar.function)(a, b, wave.scc().into(), scalar.source.bits());
        let result = exact as u64 & scalar.result.all_ones();
        match scalar.flag {
            Flag::Unchanged => {}
            Flag::NonZero => wave.set_scc(result != 0),
            Flag::Overflow => wave.set_scc(scalar.result.integer(result) != exact),
            Flag::Compare(outcomes) => wave.set_scc(outcomes >> (a.cmp(&b) as i8 + 1) & 1 != 0),
        }
        wave.set_scalar(inst.defs[0], if scalar.wiring == Wiring::SaveExec { values[1] } else { result });
        if matches!(scalar.wiring, Wiring::SaveExec | Wiring::WriteExec) {
            wave.set_scalar(exec, result);
        }
    }
}
