//! Folds a DPP move into the instruction that reads it.

use wavelift_ir::Value;
use wavelift_isa::{Data, Dpp16, Flags, Form, Inst, Mods, Op, Operand, VReg};

use super::{Rules, Selector, Src, Word};

/// How many moves may wait for their user. A reduction has one for each value that it works on at a time.
const REMEMBERED: usize = 64;

/// A DPP move of this block that has one user.
#[derive(Clone, Copy)]
pub(super) struct DppMove {
    result: VReg,
    source: Operand,
    control: Dpp16,
    /// What the lanes keep that it does not write.
    old: Word,
}

/// The first operand with which `op` gives its second.
fn identity(op: Op) -> Option<u32> {
    match op {
        Op::VAddNcU32 | Op::VOrB32 | Op::VXorB32 | Op::VMaxU32 => Some(0),
        Op::VAndB32 | Op::VMinU32 => Some(u32::MAX),
        Op::VMaxI32 => Some(1 << 31),
        Op::VMinI32 => Some(u32::MAX >> 1),
        _ => None,
    }
}

impl Selector<'_> {
    /// Takes note of the last instruction, which is for `value`, if it is a move that could be folded.
    pub(super) fn remember_dpp_move(&mut self, value: Value, old: Word) {
        let inst = *self.last();
        if let (Form::Dpp16, Operand::Virt(result), true) = (inst.mods.form, inst.defs[0], self.can_fold(value)) {
            let moves = &mut self.buffers.dpp_moves;
            moves.drain(..moves.len().saturating_sub(REMEMBERED));
            moves.push(DppMove { result, source: inst.srcs[0], control: Dpp16::unpack(inst.mods.control), old });
        }
    }

    /// Gives `inst` its sources and the DPP form, if one of `srcs` comes from such a move and the opcode allows.
    pub(super) fn fit_dpp_move(&mut self, inst: &mut Inst, srcs: &[Src]) -> bool {
        let &[Src::One(Word::Reg(a)), Src::One(Word::Reg(b))] = srcs else { return false };
        let is_plain = Mods { neg: 0, abs: 0, ..inst.mods } == Mods::default();
        let find = |reg: VReg| self.buffers.dpp_moves.iter().rposition(|it| it.result == reg);
        let (index, op, other, mods) = match (find(a), find(b), inst.op.swapped()) {
            _ if !is_plain || !a.is_vector() || !b.is_vector() => return false,
            (Some(index), ..) => (index, inst.op, b, inst.mods),
            (_, Some(index), Some(op)) => {
                let swap = |bits: u8| bits >> 1 & 1 | (bits & 1) << 1;
                (index, op, a, Mods { neg: swap(inst.mods.neg), abs: swap(inst.mods.abs), ..inst.mods })
            }
            _ => return false,
        };
        let has_one_result = op.info().defs[0].data != Data::Mask && !op.info().defs[1].is_present();
        // Where an opcode reverses its operands, the hardware may permute the other one.
        let is_reversed = op.info().mnemonic.contains("rev_");
        let has_form = self.target.has_form(op, Form::Dpp16) && !has_halves(op) && !is_reversed;
        if !has_form || !has_one_result || op.is(Flags::READS_OLD) {
            return false;
        }
        let DppMove { source, mut control, old, .. } = self.buffers.dpp_moves[index];
        let writes_all = control.row_mask & control.bank_mask == 15;
        if writes_all && (control.bound_ctrl || old.constant() == Some(0)) {
            control.bound_ctrl = true;
        } else if identity(op).is_some_and(|identity| old == Word::Const(identity)) {
            inst.old = Operand::Virt(other);
        } else {
            return false;
        }
        self.note(Rules::DPP_OPERAND);
        self.buffers.dpp_moves.remove(index);
        (inst.op, inst.srcs[0], inst.srcs[1]) = (op, source, Operand::Virt(other));
        inst.mods = Mods { form: Form::Dpp16, control: control.pack(), ..mods };
        true
    }
}

/// Where 16-bit operands name their half, the DPP form reaches only half of the registers.
fn has_halves(op: Op) -> bool {
    op.info().defs.iter().chain(&op.info().srcs).any(|ty| ty.data.bits() == 16)
}
