//! Operations in which lanes read each other.

use wavelift_ir::{self as ir, BinaryOp, Intrinsic, Value};
use wavelift_isa::{Dpp8, Dpp16, Features, Form, Inst, Mods, Op, Operand, Reg, Space};

use super::address::Address;
use super::boolean::MaskOp;
use super::words::word_count;
use super::{Content, Result, Selector, Src, Word, Words};

impl Selector<'_> {
    pub(super) fn ballot(&mut self, value: Value) {
        let condition = self.args(value)[0];
        let mask = self.mask(condition);
        // A vector comparison leaves zeros for the lanes that are off.
        let is_compare = matches!(self.func.op(condition), ir::Op::ICmp(_) | ir::Op::FCmp(_));
        let is_exact = is_compare
            && self.flow.uniformity.defined_at(condition) == self.at
            && self.insts.iter().rev().take(4).any(|inst| inst.op.comparer().is_some() && self.defines(inst, mask));
        let mask = if is_exact { mask } else { self.mask_op(MaskOp::And, mask, Src::Fixed(self.target.exec())) };
        let mut words = mask.words();
        words.resize(word_count(self.func.ty(value)), Word::ZERO);
        self.define_words(value, &words);
    }

    pub(super) fn defines(&self, inst: &Inst, src: Src) -> bool {
        wavelift_isa::machine::vregs(&inst.defs[0], &self.out.tuples).first().map(|&reg| Word::Reg(reg))
            == Some(src.word())
    }

    pub(super) fn inverse_ballot(&mut self, value: Value) {
        let bits = self.src(self.args(value)[0]);
        let mut words = self.in_sgprs(bits).words();
        words.resize(self.target.mask_dwords().into(), Word::ZERO);
        // A mask that is constant is taken for true or for false.
        words.iter_mut().for_each(|word| *word = Word::Reg(self.own_register(*word, false)));
        self.define_mask(value, Src::of(&words));
    }

    /// Selects an intrinsic that treats each word of its operands alike.
    pub(super) fn move_across_lanes(&mut self, value: Value, intrinsic: Intrinsic) -> Result {
        let args = self.args(value);
        let (source, old) = match intrinsic {
            Intrinsic::UpdateDpp | Intrinsic::Permlane16 | Intrinsic::PermlaneX16 => (args[1], Some(args[0])),
            Intrinsic::WriteLane => (args[0], Some(args[2])),
            _ => (args[0], None),
        };
        let old = old.map(|old| self.data_words(old));
        let mut words = self.data_words(source);
        for (index, word) in words.iter_mut().enumerate() {
            let old_word = old.as_ref().map_or(Word::Undef, |old| old[index]);
            let old = match old_word {
                Word::Undef => Operand::None,
                old => Operand::Virt(self.own_register(old, true)),
            };
            if word.is_vector() || !matches!(intrinsic, Intrinsic::ReadFirstLane | Intrinsic::ReadLane) {
                *word = self.move_word(value, intrinsic, (*word).into())?.word();
                self.last().old = old;
                self.remember_dpp_move(value, old_word);
            }
        }
        self.define_words(value, &words);
        Ok(())
    }

    fn move_word(&mut self, value: Value, intrinsic: Intrinsic, src: Src) -> Result<Src> {
        let args = self.args(value);
        let (form, control) = match intrinsic {
            Intrinsic::ReadFirstLane => return Ok(self.alu(Op::VReadfirstlaneB32, &[src])),
            Intrinsic::ReadLane => {
                let lane = self.src(args[1]);
                return Ok(self.alu(Op::VReadlaneB32, &[src, lane]));
            }
            Intrinsic::WriteLane => return Ok(self.write_lane(src, args[1])),
            Intrinsic::Permlane64 if self.target.wave_size == 32 => return Ok(self.alu(Op::VMovB32, &[src])),
            Intrinsic::Permlane64 => return Ok(self.alu(Op::VPermlane64B32, &[src])),
            Intrinsic::Permlane16 | Intrinsic::PermlaneX16 => {
                let op = if intrinsic == Intrinsic::Permlane16 { Op::VPermlane16B32 } else { Op::VPermlanex16B32 };
                let [low, high] = self.srcs(&args[2..]);
                let op_sel = (self.immediate(value, 4) | self.immediate(value, 5) << 1) as u8;
                return Ok(self.alu_with(op, &[src, low, high], Mods { op_sel, ..Mods::default() })[0]);
            }
            Intrinsic::MovDpp8 if self.target.supports(Features::DPP8) => {
                (Form::Dpp8, Dpp8 { selects: self.immediate(value, 1) & 0xff_ffff, fetch_inactive: false }.pack())
            }
            Intrinsic::MovDpp8 => return Err(self.unsupported(format!("{} has no DPP8; RDNA has", self.target.name))),
            _ => {
                let [pattern, rows, banks, bound] = [2, 3, 4, 5].map(|index| self.immediate(value, index));
                let (row_mask, bank_mask) = (rows as u8 & 15, banks as u8 & 15);
                let dpp = Dpp16 { row_mask, bank_mask, bound_ctrl: bound != 0, ..Dpp16::new(pattern as u16) };
                if pattern > 0x1ff || !dpp.is_supported(self.target) {
                    return Err(self.unsupported(format!("{} has no DPP control {pattern:#x}", self.target.name)));
                }
                (Form::Dpp16, dpp.pack())
            }
        };
        let src = Src::Fixed(self.vgprs(src));
        Ok(self.alu_with(Op::VMovB32, &[src], Mods { form, control, ..Mods::default() })[0])
    }

    fn write_lane(&mut self, src: Src, lane: Value) -> Src {
        let lane = self.src(lane);
        let lane = lane.constant().map_or(lane, |lane| Src::imm(lane as u32 % self.target.wave_size));
        if self.target.constant_bus > 1 || lane.constant().is_some() {
            return self.alu(Op::VWritelaneB32, &[src, lane]);
        }
        // M0 does not count against the constant bus.
        let (src, m0) = (Src::Fixed(self.sgprs(src)), Operand::reg(Reg::M0, 1));
        self.write_special(m0, lane);
        self.glued(|s| s.alu(Op::VWritelaneB32, &[src, Src::Fixed(m0)]))
    }

    /// `(first, second, fetch inactive, bound control)`: exchanges rows of the two registers.
    pub(super) fn swap_rows(&mut self, value: Value, op: Op) {
        let [first, second] = self.srcs(self.args(value));
        let old = Operand::Virt(self.own_register(first.word(), true));
        let op_sel = (self.immediate(value, 2) | self.immediate(value, 3) << 1) as u8;
        let results = self.alu_with(op, &[second], Mods { op_sel, ..Mods::default() });
        self.last().old = old;
        for (number, result) in (0..).zip(results) {
            self.define_result(value, number, &result.words(), Content::Bits);
        }
    }

    /// The instructions that use the LDS crossbar but no memory.
    pub(super) fn crossbar(&mut self, value: Value, intrinsic: Intrinsic) {
        let args = self.args(value);
        let (def, words) = self.new_registers(1, true);
        if intrinsic == Intrinsic::DsSwizzle {
            let address = Address {
                vector: self.src(args[0]),
                scalar: Src::None,
                offset: self.immediate(value, 1) as i32 & 0xffff,
            };
            self.access(Op::DsSwizzleB32, Space::Lds, address, def, &[]);
        } else {
            let op = if intrinsic == Intrinsic::DsPermute { Op::DsPermuteB32 } else { Op::DsBpermuteB32 };
            let (address, data) = (self.address(Space::Lds, args[0], 0), self.words(args[1]));
            self.access(op, Space::Lds, address, def, &[&data]);
        }
        self.define_words(value, &words);
    }

    pub(super) fn load_transposed(&mut self, value: Value, element_bits: u8) -> Result {
        let op = match element_bits {
            4 => Op::DsReadB64TrB4,
            6 => Op::DsReadB96TrB6,
            8 => Op::DsReadB64TrB8,
            _ => Op::DsReadB64TrB16,
        };
        let (pointer, count) = (self.args(value)[0], word_count(self.func.ty(value)));
        if count != usize::from(op.info().defs[0].dwords) {
            return Err(self.cannot_select(value));
        }
        let (address, (def, words)): (_, (_, Words)) =
            (self.address(Space::Lds, pointer, 0), self.new_registers(count, true));
        self.access(op, Space::Lds, address, def, &[]);
        self.describe_access(pointer, Default::default());
        self.define_words(value, &words);
        Ok(())
    }

    /// The number of the wave within its workgroup.
    pub(super) fn wave_id(&mut self) -> Result<Src> {
        if !self.target.supports(Features::WORKGROUP_IDS_IN_TTMP) {
            return Err(self.unsupported(format!("{} does not tell a wave its id; RDNA 4 does", self.target.name)));
        }
        let state = self.read_special(Operand::reg(Reg::ttmp(8), 1));
        let shifted = self.shift32(BinaryOp::LShr, state, Src::imm(25));
        Ok(self.bit_field(shifted, 0, 5, false))
    }
}
