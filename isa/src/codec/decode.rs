//! Bytes to instructions.

use super::layout::{self, Field, extension, sop, vop, vop3, vopd};
use super::verify::{InstError, verify, verify_pair};
use crate::shape::RESULT_HALF;
use crate::table::{LDS_BIT, TABLE};
use crate::{
    Cache, Class, Data, Encoding, Features, Flags, Form, Generation, Immediate, Inst, InstructionSet, Op, Operand, Reg,
    Sdwa, Select, Space, Target, Type, Unused,
};

/// One instruction, or the two of a VOPD pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Decoded {
    pub inst: Inst,
    /// The Y half, if `inst` is in [`Form::DualX`].
    pub second: Option<Inst>,
    /// In bytes.
    pub size: u32,
}

/// Why some bytes are not an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DecodeError {
    #[error("the code ends in the middle of an instruction")]
    Truncated,
    #[error("{0:#010x} does not begin a supported instruction")]
    Unknown(u32),
    #[error(transparent)]
    Illegal(#[from] InstError),
}

/// Where the opcodes of each format start in [`OPCODES`].
const STARTS: [usize; Encoding::Pseudo as usize + 1] = {
    let counts = [256, 128, 128, 32, 128, 256, 256, 64, 256, 1024, 128, 256, 512, 512, 512, 512];
    let (mut starts, mut i) = ([0; Encoding::Pseudo as usize + 1], 0);
    while i < counts.len() {
        starts[i + 1] = starts[i] + counts[i];
        i += 1;
    }
    starts
};

/// Each instruction set's opcodes, by format and number.
static OPCODES: [[Option<Op>; STARTS[Encoding::Pseudo as usize]]; InstructionSet::COUNT] = {
    let mut opcodes = [[None; STARTS[Encoding::Pseudo as usize]]; InstructionSet::COUNT];
    let mut i = 0;
    while i < TABLE.len() * InstructionSet::COUNT {
        let (op, set) = (i / InstructionSet::COUNT, i % InstructionSet::COUNT);
        if let Some(code) = TABLE[op].codes[set] {
            let slot = &mut opcodes[set][STARTS[code.encoding as usize] + code.number as usize];
            assert!(slot.is_none(), "two opcodes have the same number");
            *slot = Some(Op::ALL[op]);
        }
        i += 1;
    }
    opcodes
};

/// The opcodes of VOPD, by number.
static DUAL_OPCODES: [Option<Op>; 32] = {
    let (mut opcodes, mut i) = ([None; 32], 0);
    while i < TABLE.len() {
        if let Some(number) = TABLE[i].dual {
            opcodes[number as usize] = Some(Op::ALL[i]);
        }
        i += 1;
    }
    opcodes
};

/// Reads the instruction at the start of `bytes`.
///
/// [`Inst::old`] is set to the result's registers wherever [`Inst::reads_old`] holds.
pub fn decode(target: &Target, bytes: &[u8]) -> Result<Decoded, DecodeError> {
    let mut padded = [0; 16];
    let available = bytes.len().min(padded.len());
    padded[..available].copy_from_slice(&bytes[..available]);
    let mut reader = Reader { target, word: u128::from_le_bytes(padded), words: 1, has_last: false };
    let read = reader.read();
    let size = 4 * (reader.words + u32::from(reader.has_last));
    if size as usize > available {
        return Err(DecodeError::Truncated);
    }
    let (mut inst, mut second) = read.ok_or(DecodeError::Unknown(reader.word as u32))?;
    inst.fill_implied();
    match &mut second {
        Some(y) => {
            y.fill_implied();
            verify_pair(target, &inst, y)?;
        }
        None => verify(target, &inst)?,
    }
    Ok(Decoded { inst, second, size })
}

struct Reader<'a> {
    target: &'a Target,
    word: u128,
    words: u32,
    /// Whether a literal, DPP or SDWA word follows.
    has_last: bool,
}

impl Reader<'_> {
    fn get(&self, field: Field) -> u32 {
        field.get(self.word)
    }

    fn last(&mut self) -> u32 {
        self.has_last = true;
        (self.word >> (32 * self.words)) as u32
    }

    fn get_last(&mut self, field: Field) -> u32 {
        field.get(self.last().into())
    }

    /// A mask from two single bits of the last word.
    fn get_last_pair(&mut self, fields: [Field; 2]) -> u8 {
        (self.get_last(fields[0]) | self.get_last(fields[1]) << 1) as u8
    }

    fn opcode(&self, encoding: Encoding, number: u32) -> Option<Op> {
        let range = STARTS[encoding as usize]..STARTS[encoding as usize + 1];
        *OPCODES[self.target.instruction_set as usize][range].get(number as usize)?
    }

    fn read(&mut self) -> Option<(Inst, Option<Inst>)> {
        let (first, generation) = (self.word as u32, self.target.generation);
        let starts_as = |head: u32, bits: u32| (first ^ head) >> (32 - bits) == 0;
        let inst = match first >> 23 {
            0x17d => self.scalar(Encoding::Sop1),
            0x17e => self.scalar(Encoding::Sopc),
            0x17f => self.scalar(Encoding::Sopp),
            0x160..0x180 => self.scalar(Encoding::Sopk),
            0x100..0x160 => self.scalar(Encoding::Sop2),
            0xfc..0x100 => self.short(Encoding::Vop1),
            0xf8..0xfc => self.short(Encoding::Vopc),
            0..0xf8 => self.short(Encoding::Vop2),
            _ if starts_as(vop3::head(generation, true), 9) => self.long(true),
            _ if starts_as(vop3::head(generation, false), 6) => self.long(false),
            _ if starts_as(vopd::HEAD, 6) && self.target.supports(Features::VOPD) => {
                return Some((self.dual(0)?, Some(self.dual(1)?)));
            }
            _ => {
                let mut formats = [Encoding::Smem, Encoding::Ds, Encoding::Flat, Encoding::Buffer].into_iter();
                self.memory(formats.find(|&encoding| starts_as(layout::memory(self.target, encoding).head, 6))?)
            }
        };
        Some((inst?, None))
    }

    /// The operand of type `ty` that has this 9-bit source code.
    fn source(&mut self, code: u32, ty: Type) -> Operand {
        match code {
            _ if !ty.is_present() => Operand::None,
            _ if ty.class == Class::Literal || code == layout::LITERAL => Operand::Literal(self.last()),
            128..=208 | 240..=248 => Operand::Inline(code as u8),
            256.. if ty.class == Class::Agpr => Operand::reg(Reg::agpr(code as u16 - 256), ty.dwords),
            _ => Operand::reg(Reg(layout::swap_m0_and_null(self.target, code as u16)), ty.dwords),
        }
    }

    /// The operand of type `ty` in a field that can name only one file.
    fn register(&mut self, number: u32, ty: Type) -> Operand {
        self.source(if matches!(ty.class, Class::Sgpr | Class::Scalar) { number } else { 256 + number }, ty)
    }

    fn scalar(&mut self, encoding: Encoding) -> Option<Inst> {
        let op = self.opcode(encoding, self.get(sop::head(encoding).1))?;
        let info = op.info();
        let mut inst = Inst::new(op, &[self.source(self.get(sop::DST), info.defs[0])], &[]);
        let mut position = 0;
        for (i, &ty) in info.srcs.iter().enumerate().take_while(|(_, ty)| ty.is_present()) {
            let field = if encoding == Encoding::Sopk { sop::DST } else { sop::SRCS[position.min(1)] };
            inst.srcs[i] = self.source(self.get(field), ty);
            position += usize::from(ty.class != Class::Literal);
        }
        inst.mods.imm = match (info.immediate, encoding) {
            (Immediate::None, _) => 0,
            (Immediate::Signed | Immediate::Branch, _) => sop::IMM.get_signed(self.word),
            (_, Encoding::Sopk | Encoding::Sopp) => self.get(sop::IMM) as i32,
            _ => self.get(sop::SRCS[position]) as i32,
        };
        Some(inst)
    }

    /// Fills in the operands of a short form, from the 9-bit codes of its two sources and its result's number.
    fn short_operands(&mut self, inst: &mut Inst, codes: [u32; 2], mut dst: u32) {
        let (target, op) = (self.target, inst.op);
        let halves = if target.supports(Features::TRUE16) { op.halves() } else { 0 };
        let mut codes = codes.into_iter();
        for i in 0..op.source_count() {
            let ty = target.src_type(op, i);
            let mut code = if ty.class == Class::Literal { 0 } else { codes.next().unwrap_or(0) };
            if halves >> i & 1 == 1 && code >= 256 + vop::HIGH_HALF {
                code -= vop::HIGH_HALF;
                inst.mods.op_sel |= 1 << i;
            }
            inst.srcs[i] = if ty.data == Data::Mask { target.vcc() } else { self.source(code, ty) };
        }
        if halves & RESULT_HALF != 0 && dst >= vop::HIGH_HALF {
            dst -= vop::HIGH_HALF;
            inst.mods.op_sel |= RESULT_HALF;
        }
        inst.defs = [0, 1].map(|i| match target.def_type(op, i) {
            ty if ty.is_present() && ty.data == Data::Mask => target.vcc(),
            ty => self.register(dst, ty),
        });
    }

    /// If `src0` announces DPP, sets the form and control. Returns the first source's real code.
    fn dpp(&mut self, inst: &mut Inst, src0: u32, [dpp16, dpp8]: [Form; 2]) -> u32 {
        (inst.mods.form, inst.mods.control) = match src0 {
            layout::DPP16 => (dpp16, self.last() & extension::DPP16_CONTROL),
            _ if src0.wrapping_sub(layout::DPP8) < 2 => (dpp8, self.last() & !255 | (src0 - layout::DPP8)),
            _ => return src0,
        };
        256 + self.get_last(extension::SRC0)
    }

    fn short(&mut self, encoding: Encoding) -> Option<Inst> {
        let op = self.opcode(encoding, self.get(vop::head(encoding).1))?;
        let mut inst = Inst::new(op, &[], &[]);
        inst.mods.form = Form::Short;
        let src0 = self.dpp(&mut inst, self.get(vop::SRCS[0]), [Form::Dpp16, Form::Dpp8]);
        let mut codes = [src0, 256 + self.get(vop::SRCS[1])];
        if inst.mods.form == Form::Dpp16 {
            inst.mods.neg = self.get_last_pair(extension::DPP_NEG);
            inst.mods.abs = self.get_last_pair(extension::DPP_ABS);
        } else if src0 == layout::SDWA {
            self.sdwa(&mut inst, encoding, &mut codes)?;
        }
        self.short_operands(&mut inst, codes, self.get(vop::DST));
        if src0 == layout::SDWA && encoding == Encoding::Vopc && self.get_last(extension::HAS_MASK) == 1 {
            let mask = self.get_last(extension::MASK);
            inst.defs[0] = self.source(mask, self.target.def_type(op, 0));
        }
        Some(inst)
    }

    fn sdwa(&mut self, inst: &mut Inst, encoding: Encoding, codes: &mut [u32; 2]) -> Option<()> {
        let mut sdwa = Sdwa::default();
        codes[0] = 256 + self.get_last(extension::SRC0);
        for (i, code) in codes.iter_mut().enumerate().take(inst.op.source_count()) {
            *code -= 256 * self.get_last(extension::IS_SCALAR[i]);
            sdwa.srcs[i] = *Select::ALL.get(self.get_last(extension::SELECT[i]) as usize)?;
            sdwa.sign_extend[i] = self.get_last(extension::SIGN_EXTEND[i]) == 1;
        }
        if encoding != Encoding::Vopc {
            sdwa.dst = *Select::ALL.get(self.get_last(extension::DST_SELECT) as usize)?;
            sdwa.unused = *Unused::ALL.get(self.get_last(extension::UNUSED) as usize)?;
            inst.mods.clamp = self.get_last(extension::CLAMP) == 1;
            inst.mods.omod = self.get_last(extension::OMOD) as u8;
        }
        inst.mods.neg = self.get_last_pair(extension::NEG);
        inst.mods.abs = self.get_last_pair(extension::ABS);
        (inst.mods.form, inst.mods.control) = (Form::Sdwa, sdwa.pack());
        Some(())
    }

    fn long_opcode(&self, is_packed: bool) -> Option<Op> {
        if is_packed {
            return self.opcode(Encoding::Vop3p, self.get(vop3::PACKED_OP));
        }
        let mut formats = [Encoding::Vop3, Encoding::Vopc, Encoding::Vop2, Encoding::Vop1].into_iter();
        let number = |encoding| self.get(vop3::OP).checked_sub(vop3::base(self.target.generation, encoding).into());
        formats.find_map(|encoding| self.opcode(encoding, number(encoding)?)).filter(|&op| self.target.has_vop3(op))
    }

    fn long(&mut self, is_packed: bool) -> Option<Inst> {
        self.words = 2;
        let (target, op) = (self.target, self.long_opcode(is_packed)?);
        let mut inst = Inst::new(op, &[self.register(self.get(vop3::DST), target.def_type(op, 0))], &[]);
        let [neg, abs, op_sel, omod] =
            [vop3::NEG, vop3::ABS, vop3::OP_SEL, vop3::OMOD].map(|field| self.get(field) as u8);
        let (mods, is_mfma) = (&mut inst.mods, target.matrix_passes(op).is_some());
        mods.clamp = !is_mfma && self.get(vop3::CLAMP) == 1;
        if is_mfma {
            mods.control = self.get(vop3::MFMA_CONTROL[0]) | self.get(vop3::MFMA_CONTROL[1]) << 7;
        } else if is_packed {
            (mods.neg, mods.abs, mods.op_sel) = (neg, abs, self.get(vop3::PACKED_OP_SEL) as u8);
            let op_sel_hi = self.get(vop3::OP_SEL_HI[0]) | self.get(vop3::OP_SEL_HI[1]) << 2;
            mods.op_sel_hi = op_sel_hi as u8 & target.modifiers(op, Form::Full).op_sel_hi;
        } else if op.info().defs[1].data == Data::Mask {
            (mods.neg, mods.omod) = (neg, omod);
            inst.defs[1] = self.source(self.get(vop3::CARRY), target.def_type(op, 1));
        } else if op.info().immediate != Immediate::None {
            (mods.imm, mods.op_sel) = (i32::from(neg | abs << 3 | omod << 6), op_sel);
        } else {
            (mods.neg, mods.abs, mods.op_sel, mods.omod) = (neg, abs, op_sel, omod);
        }
        for i in 0..op.source_count() {
            let code = self.get(vop3::SRCS[i]);
            let code = if i == 0 { self.dpp(&mut inst, code, [Form::FullDpp16, Form::FullDpp8]) } else { code };
            inst.srcs[i] = self.source(code, target.src_type_in(&inst, i));
        }
        if is_mfma {
            let [a, b, c] = vop3::MFMA_AGPRS.map(|field| self.get(field) == 1);
            for (src, in_agprs) in inst.srcs.iter_mut().zip([a, b, c]) {
                move_to_agprs(src, in_agprs);
            }
            move_to_agprs(&mut inst.defs[0], c);
        }
        Some(inst)
    }

    fn dual(&mut self, half: usize) -> Option<Inst> {
        self.words = 2;
        let mut inst = Inst::new(DUAL_OPCODES[self.get(vopd::OPS[half]) as usize]?, &[], &[]);
        inst.mods.form = [Form::DualX, Form::DualY][half];
        let [x, y] = vopd::DSTS.map(|field| self.get(field));
        let [src0, src1] = vopd::SRCS[half].map(|field| self.get(field));
        self.short_operands(&mut inst, [src0, 256 + src1], [x, y << 1 | !x & 1][half]);
        Some(inst)
    }

    fn memory(&mut self, mut encoding: Encoding) -> Option<Inst> {
        let target = self.target;
        let fields = layout::memory(target, encoding);
        self.words = fields.words;
        if fields.segment.exists() {
            encoding = *layout::SEGMENTS.get(self.get(fields.segment) as usize)?;
        }
        let op = self.opcode(encoding, self.get(fields.op) + self.get(fields.to_lds) * u32::from(LDS_BIT));
        let op = op.filter(|_| self.get(fields.unsupported) == 0)?;
        let mut inst = Inst::new(op, &[], &[]);
        let cache = fields.cache.iter().enumerate().fold(0, |bits, (i, &field)| bits | self.get(field) << i);
        // LLVM's code generator gives gfx90a's write-back the scope bits of its successors, where they mean nothing.
        let is_ignored = inst.op == Op::BufferWbl2 && !target.supports(Features::SC_CACHE_BITS);
        inst.mods.cache = Cache::from_bits_retain(if is_ignored { 0 } else { cache as u16 });
        let is_signed = *target.offset_range(op.space().unwrap_or(Space::Lds)).start() < 0;
        inst.mods.imm = if is_signed { fields.offset.get_signed(self.word) } else { self.get(fields.offset) as i32 };
        let mut codes = [0, 1, 2, 3].map(|i| Some(self.get(fields.srcs[i]) << fields.shifts[i]));
        let null = Some(layout::null_code(target));
        match encoding {
            Encoding::Smem if fields.has_offsets[0].exists() => match fields.has_offsets.map(|field| self.get(field)) {
                _ if !op.is(Flags::LOAD | Flags::STORE) => {}
                [1, 0] => codes[1] = None,
                [1, _] => {}
                [_, in_own_field] => {
                    codes[1] = if in_own_field == 1 { codes[1] } else { Some(self.get(fields.offset) & 127) };
                    (inst.mods.imm, inst.mods.control) = (0, 1);
                }
            },
            Encoding::Smem if codes[1] == null => codes[1] = None,
            Encoding::Global | Encoding::Scratch => {
                let is_off = codes[2] == Some(layout::OFF) && target.generation < Generation::Rdna3;
                let has_vector_address = match fields.has_vector_address {
                    _ if encoding == Encoding::Global => true,
                    field if field.exists() => self.get(field) == 1,
                    _ => codes[2] == null,
                };
                codes[0] = codes[0].filter(|_| has_vector_address);
                codes[2] = codes[2].filter(|_| !is_off && codes[2] != null);
            }
            _ => {}
        }
        inst.defs[0] = self.register(self.get(fields.dst), target.def_type_in(&inst, 0));
        // The vector address comes last, because its width depends on the scalar one.
        for position in (0..4).rev() {
            let i = target.memory_source(op, position);
            if let Some(code) = codes[position] {
                inst.srcs[i] = self.register(code, target.src_type_in(&inst, i));
            }
        }
        for data in inst.defs.iter_mut().chain(&mut inst.srcs[1..]) {
            move_to_agprs(data, self.get(fields.agprs) == 1);
        }
        Some(inst)
    }
}

fn move_to_agprs(operand: &mut Operand, in_agprs: bool) {
    if let (true, Operand::Reg { first, .. }) = (in_agprs && operand.is_vector(), operand) {
        *first = Reg::agpr(first.index());
    }
}
