//! Makes a word of two 16-bit values without gathering them: by loading each into its half, or by packed arithmetic.

use wavelift_ir::{self as ir, BinaryOp, CastOp, Type, Value};
use wavelift_isa::{Access, Features, Form, Kind, Mods, Op, Operand, Part, Space, VReg};

use super::{Rules, Selector, Src, Word};

/// How deep a tree of packed integer operations may be.
const MAX_DEPTH: u32 = 8;

impl Selector<'_> {
    /// Takes note of the last instruction, a load, if another could share its register.
    pub(super) fn remember_half_load(&mut self, value: Value) {
        let (inst, index) = (*self.last(), self.insts.len() - 1);
        if let (Kind::Load { bytes: 2, part: Part::Whole }, Operand::Virt(result)) = (inst.op.kind(), inst.defs[0])
            && self.target.supports(Features::HALF_LOADS_MERGE)
            && matches!(inst.op.space(), Some(Space::Global | Space::Lds))
            && !inst.access.contains(Access::ORDERED)
            && self.can_fold(value)
        {
            self.buffers.half_loads.push((result, index));
        }
    }

    /// Where the load is that gives `value`, if nothing else reads it.
    fn half_load(&self, mut value: Value) -> Option<(VReg, usize)> {
        while self.func.op(value) == ir::Op::Cast(CastOp::Bitcast) && self.can_fold(value) {
            value = self.args(value)[0];
        }
        let (ir::Op::Load(_), &[Word::Reg(reg)]) = (self.func.op(value), self.slot_words(self.slot(value))) else {
            return None;
        };
        let loads = &self.buffers.half_loads;
        let (_, index) = loads[loads.binary_search_by_key(&reg.index(), |(reg, _)| reg.index()).ok()?];
        // Joining two LDS stores moves what stood between them.
        let is_it = self.insts.get(index).is_some_and(|inst| inst.defs[0] == Operand::Virt(reg));
        is_it.then_some((reg, index))
    }

    /// Has the later of two loads write beside the earlier. They complete in order, so it need not wait for that one.
    pub(super) fn loaded_pair(&mut self, low: Value, high: Value) -> Option<Word> {
        let mut loads = [(self.half_load(low)?, Part::Low), (self.half_load(high)?, Part::High)];
        loads.sort_by_key(|&((_, index), _)| index);
        let [((first_reg, first), first_part), ((result, second), second_part)] = loads;
        let space = self.insts[first].op.space().filter(|&space| self.insts[second].op.space() == Some(space))?;
        let (first_op, second_op) = (Op::load(space, 2, first_part)?, Op::load(space, 2, second_part)?);
        if first_part == Part::High {
            self.insts[first].op = first_op;
        }
        (self.insts[second].op, self.insts[second].old) = (second_op, Operand::Virt(first_reg));
        Some(Word::Reg(result))
    }

    /// The word of two 16-bit integers, if like operations make them from words that hold both operands.
    pub(super) fn integer_pair(&mut self, low: Value, high: Value) -> Option<Word> {
        let is_computed = matches!(self.func.op(self.under_casts(high)), ir::Op::Binary(_));
        let is_vector = self.word_of(high, 0).is_vector();
        (is_computed && is_vector)
            .then(|| self.packed_integers([low, high], MAX_DEPTH))
            .flatten()
            .inspect(|_| self.note(Rules::PACKED_INTEGERS))
    }

    /// The value that has the same low 16 bits.
    fn under_casts(&self, mut value: Value) -> Value {
        loop {
            let keeps = match (self.func.op(value), self.args(value)) {
                (ir::Op::Cast(CastOp::Trunc | CastOp::ZExt | CastOp::SExt), &[source]) => {
                    matches!(self.func.ty(source), Type::I16 | Type::I32)
                }
                (ir::Op::Binary(BinaryOp::And), &[_, mask]) => self.constant(mask) == Some(0xffff),
                _ => false,
            };
            if !keeps {
                return value;
            }
            value = self.args(value)[0];
        }
    }

    /// The word and the bit at which the low 16 bits of `value` are found.
    fn half_origin(&mut self, value: Value) -> (Word, u32) {
        match (self.func.op(value), self.args(value)) {
            _ if self.func.ty(value) == Type::I16 => self.origin(value),
            (ir::Op::Binary(BinaryOp::LShr | BinaryOp::AShr), &[whole, by]) if self.constant(by) == Some(16) => {
                (self.word_of(whole, 0), 16)
            }
            _ => (self.word_of(value, 0), 0),
        }
    }

    /// The low 16 bits of both values in one word. What a failed attempt leaves behind is dead.
    fn packed_integers(&mut self, pair: [Value; 2], depth: u32) -> Option<Word> {
        let pair @ [low, high] = pair.map(|value| self.under_casts(value));
        match pair.map(|value| self.half_origin(value)) {
            [(Word::Const(low), 0), (Word::Const(high), 0)] => return Some(Word::Const(low & 0xffff | high << 16)),
            [(word, 0), (other, 16)] if word == other => return Some(word),
            _ => {}
        }
        let ir::Op::Binary(op) = self.func.op(low) else { return None };
        let are_alike = self.func.op(high) == self.func.op(low) && low != high;
        if !are_alike || depth == 0 || !pair.iter().all(|&it| self.func.ty(it) == Type::I32 && self.can_fold(it)) {
            return None;
        }
        let operands = [0, 1].map(|index| pair.map(|value| self.args(value)[index]));
        let is_bitwise = matches!(op, BinaryOp::And | BinaryOp::Or | BinaryOp::Xor);
        let opcode = if is_bitwise { None } else { Some(self.packed_opcode(op, operands)?) };
        let [a, b] = [self.packed_integers(operands[0], depth - 1)?, self.packed_integers(operands[1], depth - 1)?];
        let Some(opcode) = opcode else { return Some(self.bitwise32(op, a.into(), b.into()).word()) };
        // Generations differ in what an inline constant means to the high half.
        let [a, b] = [a, b].map(|word| Src::from(Word::Reg(self.own_register(word, word.is_vector()))));
        let srcs = if matches!(op, BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr) { [b, a] } else { [a, b] };
        let op_sel_hi = self.target.modifiers(opcode, Form::Full).op_sel_hi;
        Some(self.alu_with(opcode, &srcs, Mods { op_sel_hi, ..Mods::default() })[0].word())
    }

    /// The opcode that gives the low halves of both 32-bit results from the low halves of their operands.
    fn packed_opcode(&self, op: BinaryOp, [left, right]: [[Value; 2]; 2]) -> Option<Op> {
        let unsigned = |pair: [Value; 2]| pair.iter().all(|&value| self.bits.leading_zeros(value) >= 16);
        let signed = |pair: [Value; 2]| pair.iter().all(|&value| self.bits.sign_bits(value) > 16);
        let is_short = right.iter().all(|&amount| self.bits.leading_zeros(amount) >= 28);
        Some(match op {
            BinaryOp::Add => Op::VPkAddU16,
            BinaryOp::Sub => Op::VPkSubU16,
            BinaryOp::Mul => Op::VPkMulLoU16,
            BinaryOp::Shl if is_short => Op::VPkLshlrevB16,
            BinaryOp::LShr if is_short && unsigned(left) => Op::VPkLshrrevB16,
            BinaryOp::AShr if is_short && signed(left) => Op::VPkAshrrevI16,
            BinaryOp::UMin if unsigned(left) && unsigned(right) => Op::VPkMinU16,
            BinaryOp::UMax if unsigned(left) && unsigned(right) => Op::VPkMaxU16,
            BinaryOp::SMin if signed(left) && signed(right) => Op::VPkMinI16,
            BinaryOp::SMax if signed(left) && signed(right) => Op::VPkMaxI16,
            _ => return None,
        })
    }
}
