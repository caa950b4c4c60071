//! Instructions to bytes.

use super::layout::{self, Field, extension, sop, vop, vop3, vopd};
use super::verify::{InstError, Problem, verify, verify_pair};
use crate::op::Code;
use crate::shape::RESULT_HALF;
use crate::table::LDS_BIT;
use crate::{Class, Data, Encoding, Features, Form, Generation, Immediate, Inst, Operand, RegFile, Sdwa, Target, Unit};

/// Appends the bytes of `insts` to `out`, up to the first one that has no encoding.
///
/// Registers must be physical, and a branch's `mods.imm` its distance in words.
pub fn encode(target: &Target, insts: &[Inst], out: &mut Vec<u8>) -> Result<(), InstError> {
    let mut rest = insts.iter();
    while let Some(inst) = rest.next() {
        let mut writer = Writer { target, word: 0, words: 1, last: None, problem: None };
        if inst.mods.form.is_dual() {
            let y = rest.next().ok_or(Problem::Pair("X comes first, then Y").at(target, inst))?;
            verify_pair(target, inst, y)?;
            writer.pair([inst, y]);
        } else {
            verify(target, inst)?;
            writer.single(inst);
        }
        if let Some(problem) = writer.problem {
            return Err(problem.at(target, inst));
        }
        out.extend_from_slice(&writer.word.to_le_bytes()[..4 * writer.words as usize]);
        if let Some(last) = writer.last {
            out.extend_from_slice(&last.to_le_bytes());
        }
    }
    Ok(())
}

/// How many bytes [`encode`] writes for `insts`, if it accepts them. Pseudo instructions count nothing.
pub fn encoded_size(target: &Target, insts: &[Inst]) -> u32 {
    let (mut words, mut x_has_literal) = (0, false);
    for inst in insts {
        let has_literal = inst.srcs.iter().any(|src| matches!(src, Operand::Literal(_)));
        words += match (inst.op.unit(), target.actual_form(inst.op, inst.mods.form)) {
            (Unit::Pseudo, _) => 0,
            (Unit::Smem | Unit::Vmem | Unit::Lds, _) => layout::memory(target, inst.op.info().encoding).words,
            (Unit::Salu, _) | (_, Form::Short | Form::DualX) => 1 + u32::from(has_literal),
            (_, Form::DualY) => 1 + u32::from(has_literal && !x_has_literal),
            (_, Form::Full) => 2 + u32::from(has_literal),
            (_, Form::Dpp16 | Form::Dpp8 | Form::Sdwa) => 2,
            (_, Form::FullDpp16 | Form::FullDpp8) => 3,
        };
        x_has_literal = has_literal;
    }
    4 * words
}

fn is_agpr(operand: Operand) -> bool {
    matches!(operand, Operand::Reg { first, .. } if first.file() == RegFile::Agpr)
}

fn bit(mask: u8, index: usize) -> u32 {
    u32::from(mask >> index & 1)
}

/// Builds one verified instruction.
struct Writer<'a> {
    target: &'a Target,
    word: u128,
    words: u32,
    /// The literal, DPP or SDWA word that follows.
    last: Option<u32>,
    problem: Option<Problem>,
}

impl Writer<'_> {
    #[inline]
    fn placed(&mut self, field: Field, value: u32) -> u128 {
        field.place(value).unwrap_or_else(|| {
            self.problem.get_or_insert(Problem::Overflow);
            0
        })
    }

    #[inline]
    fn put(&mut self, field: Field, value: impl Into<u32>) {
        self.word |= self.placed(field, value.into());
    }

    fn put_last(&mut self, field: Field, value: impl Into<u32>) {
        *self.last.get_or_insert(0) |= self.placed(field, value.into()) as u32;
    }

    /// The 9-bit source code, which for an AGPR is that of the VGPR with its number.
    #[inline]
    fn code(&mut self, operand: Operand) -> u32 {
        match operand {
            Operand::None => layout::null_code(self.target),
            Operand::Reg { first, .. } if operand.is_vector() => 256 + u32::from(first.index()),
            Operand::Reg { first, .. } => layout::swap_m0_and_null(self.target, first.0).into(),
            Operand::Inline(code) => code.into(),
            Operand::Literal(bits) => {
                self.last = Some(bits);
                layout::LITERAL
            }
            Operand::Virt(_) | Operand::Tuple { .. } => {
                self.problem = Some(Problem::Virtual);
                0
            }
        }
    }

    /// The code for a field that can name only one file.
    #[inline]
    fn number(&mut self, operand: Operand) -> u32 {
        self.code(operand) & 255
    }

    fn single(&mut self, inst: &Inst) {
        let Some(code) = self.target.code(inst.op) else { return };
        let form = self.target.actual_form(inst.op, inst.mods.form);
        match code.encoding.unit() {
            Unit::Salu => self.scalar(inst, code),
            Unit::Valu if form.is_long() => self.long(inst, code),
            Unit::Valu => self.short(inst, code),
            _ => self.memory(inst, code),
        }
    }

    fn scalar(&mut self, inst: &Inst, Code { encoding, number }: Code) {
        let info = inst.op.info();
        let (head, op) = sop::head(encoding);
        self.word = head.into();
        self.put(op, number);
        if info.defs[0].is_present() {
            let dst = self.code(inst.defs[0]);
            self.put(sop::DST, dst);
        }
        let mut position = 0;
        for (&src, ty) in inst.srcs.iter().zip(&info.srcs).take_while(|(_, ty)| ty.is_present()) {
            let code = self.code(src);
            if ty.class != Class::Literal {
                self.put(if encoding == Encoding::Sopk { sop::DST } else { sop::SRCS[position] }, code);
                position += 1;
            }
        }
        if matches!(encoding, Encoding::Sopk | Encoding::Sopp) {
            self.put(sop::IMM, inst.mods.imm as u16);
        } else if info.immediate != Immediate::None {
            self.put(sop::SRCS[position], inst.mods.imm as u32);
        }
    }

    /// The codes of the two sources that a short form has fields for.
    fn short_sources(&mut self, inst: &Inst) -> [Option<u32>; 2] {
        let (mut codes, mut position) = ([None; 2], 0);
        for (i, ty) in inst.op.info().srcs.iter().enumerate().take_while(|(_, ty)| ty.is_present()) {
            let code = self.code(inst.srcs[i]);
            if ty.class != Class::Literal && ty.data != Data::Mask {
                codes[position] = Some(code | (bit(inst.mods.op_sel, i) * vop::HIGH_HALF));
                position += 1;
            }
        }
        codes
    }

    fn short(&mut self, inst: &Inst, Code { encoding, number }: Code) {
        let (head, op) = vop::head(encoding);
        self.word = head.into();
        self.put(op, number);
        if encoding != Encoding::Vopc && inst.defs[0] != Operand::None {
            let dst = self.number(inst.defs[0]);
            self.put(vop::DST, if inst.mods.op_sel & RESULT_HALF != 0 { dst | vop::HIGH_HALF } else { dst });
        }
        let codes = self.short_sources(inst);
        if let Some(code) = codes[1] {
            self.put(vop::SRCS[1], code & 255);
        }
        let src0 = self.extend(inst, codes[0].unwrap_or(0));
        self.put(vop::SRCS[0], src0);
        match inst.mods.form {
            Form::Sdwa => self.sdwa(inst, encoding, codes),
            Form::Dpp16 => {
                for i in 0..2 {
                    self.put_last(extension::DPP_NEG[i], bit(inst.mods.neg, i));
                    self.put_last(extension::DPP_ABS[i], bit(inst.mods.abs, i));
                }
            }
            _ => {}
        }
    }

    /// Moves the first source into a DPP or SDWA word if the form has one, and returns what its own field holds.
    fn extend(&mut self, inst: &Inst, src0: u32) -> u32 {
        let control = inst.mods.control;
        let (marker, word) = match inst.mods.form {
            Form::Dpp16 | Form::FullDpp16 => (layout::DPP16, control),
            Form::Dpp8 | Form::FullDpp8 => (layout::DPP8 + (control & 1), control & !1),
            Form::Sdwa => (layout::SDWA, 0),
            _ => return src0,
        };
        self.last = Some(word);
        self.put_last(extension::SRC0, src0 & 255);
        marker
    }

    fn sdwa(&mut self, inst: &Inst, encoding: Encoding, codes: [Option<u32>; 2]) {
        let sdwa = Sdwa::unpack(inst.mods.control);
        if encoding != Encoding::Vopc {
            self.put_last(extension::DST_SELECT, sdwa.dst as u32);
            self.put_last(extension::UNUSED, sdwa.unused as u32);
            self.put_last(extension::CLAMP, inst.mods.clamp);
            self.put_last(extension::OMOD, inst.mods.omod);
        } else if inst.defs[0] != Operand::None && inst.defs[0] != self.target.vcc() {
            let mask = self.code(inst.defs[0]);
            self.put_last(extension::MASK, mask);
            self.put_last(extension::HAS_MASK, true);
        }
        for (i, code) in codes.into_iter().flatten().enumerate() {
            self.put_last(extension::SELECT[i], sdwa.srcs[i] as u32);
            self.put_last(extension::SIGN_EXTEND[i], sdwa.sign_extend[i]);
            self.put_last(extension::NEG[i], bit(inst.mods.neg, i));
            self.put_last(extension::ABS[i], bit(inst.mods.abs, i));
            self.put_last(extension::IS_SCALAR[i], code < 256);
        }
    }

    fn long(&mut self, inst: &Inst, Code { encoding, number }: Code) {
        let (info, mods, generation) = (inst.op.info(), &inst.mods, self.target.generation);
        self.words = 2;
        self.word = vop3::head(generation, encoding == Encoding::Vop3p).into();
        self.put(vop3::OP, vop3::base(generation, encoding) + number);
        // Where `v_cmpx` writes only exec, the field names exec.
        let dst = self.number(if inst.defs[0] == Operand::None { self.target.exec() } else { inst.defs[0] });
        self.put(vop3::DST, dst);
        for i in (0..3).take_while(|&i| info.srcs[i].is_present()) {
            let code = self.code(inst.srcs[i]);
            let code = if i == 0 { self.extend(inst, code) } else { code };
            self.put(vop3::SRCS[i], code);
        }
        self.put(vop3::CLAMP, mods.clamp);
        self.put(vop3::NEG, mods.neg);
        self.put(vop3::ABS, mods.abs);
        self.put(vop3::OP_SEL, mods.op_sel);
        self.put(vop3::OMOD, mods.omod);
        if self.target.matrix_passes(inst.op).is_some() {
            self.put(vop3::MFMA_CONTROL[0], mods.control & 127);
            self.put(vop3::MFMA_CONTROL[1], mods.control >> 7);
            for (field, operand) in vop3::MFMA_AGPRS.into_iter().zip([inst.srcs[0], inst.srcs[1], inst.defs[0]]) {
                self.put(field, is_agpr(operand));
            }
        } else if encoding == Encoding::Vop3p {
            let op_sel_hi = mods.op_sel_hi | 0b111 & !self.target.modifiers(inst.op, Form::Full).op_sel_hi;
            self.put(vop3::OP_SEL_HI[0], op_sel_hi & 3);
            self.put(vop3::OP_SEL_HI[1], op_sel_hi >> 2);
        } else if info.defs[1].data == Data::Mask {
            let carry = self.code(inst.defs[1]);
            self.put(vop3::CARRY, carry);
        } else if info.immediate != Immediate::None {
            let table = mods.imm as u32;
            self.put(vop3::NEG, table & 7);
            self.put(vop3::ABS, table >> 3 & 7);
            self.put(vop3::OMOD, table >> 6);
        }
    }

    fn pair(&mut self, halves: [&Inst; 2]) {
        self.words = 2;
        self.word = vopd::HEAD.into();
        for (half, inst) in halves.into_iter().enumerate() {
            self.put(vopd::OPS[half], inst.op.info().dual.unwrap_or_default());
            let dst = self.number(inst.defs[0]);
            self.put(vopd::DSTS[half], dst >> half);
            let [src0, src1] = self.short_sources(inst).map(Option::unwrap_or_default);
            self.put(vopd::SRCS[half][0], src0);
            self.put(vopd::SRCS[half][1], src1 & 255);
        }
    }

    fn memory(&mut self, inst: &Inst, Code { encoding, number }: Code) {
        let target = self.target;
        let fields = layout::memory(target, encoding);
        self.words = fields.words;
        self.word = fields.head.into();
        self.put(fields.op, number % LDS_BIT);
        self.put(fields.to_lds, number / LDS_BIT);
        self.put(fields.format, fields.format.exists());
        self.put(fields.segment, layout::SEGMENTS.iter().position(|&other| other == encoding).unwrap_or(0) as u32);
        self.put(fields.offset, inst.mods.imm as u32 & fields.offset.mask());
        let mut cache = inst.mods.cache.bits();
        while cache != 0 {
            self.put(fields.cache[cache.trailing_zeros() as usize], true);
            cache &= cache - 1;
        }
        self.put(fields.agprs, [inst.defs[0], inst.srcs[1]].into_iter().any(is_agpr));
        if inst.defs[0] != Operand::None {
            let dst = self.number(inst.defs[0]);
            self.put(fields.dst, dst);
        }
        if encoding == Encoding::Scratch && fields.has_vector_address.exists() {
            self.put(fields.has_vector_address, inst.srcs[0] != Operand::None);
        }
        for position in 0..4 {
            let code = match inst.srcs[target.memory_source(inst.op, position)] {
                Operand::None | Operand::ZERO => self.absent_source(inst, encoding, position),
                src => self.number(src) >> fields.shifts[position],
            };
            let is_only_offset = inst.mods.control == 1 && position == 1;
            self.put(if is_only_offset { fields.offset } else { fields.srcs[position] }, code);
        }
        if fields.has_offsets[0].exists() && inst.srcs[0] != Operand::None && inst.mods.control == 0 {
            self.put(fields.has_offsets[0], true);
            self.put(fields.has_offsets[1], inst.srcs[1] != Operand::None);
        }
    }

    /// What a memory format has in the field of a source that is absent or zero.
    fn absent_source(&self, inst: &Inst, encoding: Encoding, position: usize) -> u32 {
        let (target, null) = (self.target, layout::null_code(self.target));
        let has_null = target.supports(Features::NULL_REGISTER);
        match (encoding, position) {
            (Encoding::Smem, 1) if has_null && inst.srcs[0] != Operand::None => null,
            (Encoding::Flat, 2) if has_null => null,
            (Encoding::Scratch, 2) if target.generation == Generation::Rdna2 && inst.srcs[0] == Operand::None => {
                layout::OFF
            }
            (Encoding::Global | Encoding::Scratch, 2) => null,
            (Encoding::Buffer, 3) if target.generation == Generation::Rdna4 => null,
            (Encoding::Buffer, 3) if inst.srcs[2] != Operand::None => 128,
            _ => 0,
        }
    }
}
