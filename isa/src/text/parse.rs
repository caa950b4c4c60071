//! One line of assembly to an instruction.

use rustc_apfloat::ieee::{BFloat, Double, Half, Single};
use rustc_apfloat::{Float, FloatConvert, Status};
use smallvec::{SmallVec, smallvec};

use super::lexer::{Lexer, Number, ParseError};
use super::names::{self, Slot};
use super::symbolic;
use crate::shape::RESULT_HALF;
use crate::table::LDS_BIT;
use crate::{
    Cache, Class, Data, Dpp8, Dpp16, Encoding, Features, Flags, Form, Generation, Inst, InstError, Kind, MfmaControl,
    Op, Operand, Place, Reg, Sdwa, Select, Target, Type, Unit, Unused, verify, verify_pair,
};

/// The instructions of a line: none if it is blank, and two for a VOPD pair.
pub type Parsed = SmallVec<[Inst; 1]>;

/// Gives the operand for `$0` or `${0}`, from its number and from where and as what the instruction uses it.
type Placeholders<'a> = dyn FnMut(usize, Place, Type) -> Option<Operand> + 'a;

/// Reads one line, which may end in a comment, and checks the result with [`verify`].
///
/// A mnemonic without a suffix takes the short form if it can and no placeholder is used. A branch takes a distance,
/// not a label. Where [`Inst::reads_old`] holds, `old` is a copy of the result, which SSA callers must replace.
pub fn parse(target: &Target, line: &str, placeholders: &mut Placeholders) -> Result<Parsed, ParseError> {
    let mut lexer = Lexer::new(line);
    if lexer.rest().is_empty() {
        return Ok(Parsed::new());
    }
    let start = lexer;
    let illegal = |error: InstError| start.error(error.to_string());
    let mut insts: Parsed = smallvec![instruction(target, &mut lexer, placeholders, Form::DualX)?];
    if insts[0].mods.form == Form::DualX {
        lexer.expect("::")?;
        insts.push(instruction(target, &mut lexer, placeholders, Form::DualY)?);
        verify_pair(target, &insts[0], &insts[1]).map_err(illegal)?;
    } else {
        verify(target, &insts[0]).map_err(illegal)?;
    }
    if lexer.rest().is_empty() { Ok(insts) } else { Err(lexer.expected("the end of the line")) }
}

/// Finds the opcode that `name` means on `target`: by its name there, or else by the one it has elsewhere.
fn opcode(target: &Target, name: &str, has_lds_word: bool) -> Option<Op> {
    let candidates = || {
        let fits = move |&op: &Op| {
            target
                .code(op)
                .is_some_and(|code| code.encoding.unit() != Unit::Vmem || (code.number >= LDS_BIT) == has_lds_word)
        };
        Op::ALL.iter().copied().filter(fits)
    };
    // A compare-and-swap in LDS changed the order of its operands along with its name.
    let is_alias = |op: Op| {
        let info = op.info();
        (info.mnemonic == name || info.other_names.iter().any(|(sets, other)| *sets != 0 && *other == name))
            && !op.is_lds_compare_swap()
    };
    candidates().find(|&op| target.mnemonic(op) == name).or_else(|| candidates().find(|&op| is_alias(op)))
}

fn instruction(
    target: &Target,
    lexer: &mut Lexer,
    placeholders: &mut Placeholders,
    half: Form,
) -> Result<Inst, ParseError> {
    let word = lexer.peek_word().ok_or_else(|| lexer.expected("an instruction"))?;
    let mut name = word.to_ascii_lowercase();
    let mut form = None;
    if let Some(rest) = name.strip_prefix("v_dual_") {
        (name, form) = (format!("v_{rest}"), Some(half));
    } else if let Some((suffix, named)) = names::FORM_SUFFIXES.into_iter().find(|(suffix, _)| name.ends_with(suffix)) {
        name.truncate(name.len() - suffix.len());
        form = Some(named);
    }
    let has_lds_word = lexer.rest().split([' ', '\t', ',', '\r', '\n']).any(|word| word == "lds");
    let op = opcode(target, &name, has_lds_word);
    let op = op.ok_or_else(|| lexer.expected(&format!("an instruction that wavelift supports on {}", target.name)))?;
    lexer.advance(word.len());
    let mut inst = Inst::new(op, &[], &[]);
    inst.mods.form = form.unwrap_or_default();
    let mut parser = Parser {
        target,
        lexer,
        placeholders,
        inst,
        has_placeholder: false,
        dpp16: None,
        dpp8: None,
        dpp_options: Dpp16::new(0),
        has_dpp_options: false,
        sdwa: None,
    };
    parser.operands()?;
    while !parser.lexer.at_end() {
        parser.lexer.eat(",");
        parser.modifier()?;
    }
    parser.finish(form)
}

struct Parser<'a, 'line> {
    target: &'a Target,
    lexer: &'a mut Lexer<'line>,
    placeholders: &'a mut Placeholders<'a>,
    inst: Inst,
    has_placeholder: bool,
    /// The pattern.
    dpp16: Option<u16>,
    /// The selects.
    dpp8: Option<u32>,
    /// Everything but the pattern.
    dpp_options: Dpp16,
    has_dpp_options: bool,
    sdwa: Option<Sdwa>,
}

/// What the assembler assumes of the SDWA controls that a line leaves out.
const DEFAULT_SDWA: Sdwa =
    Sdwa { dst: Select::Dword, unused: Unused::Preserve, srcs: [Select::Dword; 2], sign_extend: [false; 2] };

impl Parser<'_, '_> {
    fn operands(&mut self) -> Result<(), ParseError> {
        let (target, op) = (self.target, self.inst.op);
        let mut shape = self.inst;
        // Only the number of operands tells, this early, whether an atomic has a result.
        if op.is(Flags::ATOMIC) && self.lexer.rest().matches(',').count() >= names::slots(target, &shape).len() {
            shape.mods.cache = Cache::GLC;
        }
        self.inst.mods.op_sel_hi = names::default_op_sel_hi(target, op);
        for (i, slot) in names::slots(target, &shape).into_iter().enumerate() {
            if i > 0 {
                self.lexer.expect(",")?;
            }
            match slot {
                Slot::Immediate => self.inst.mods.imm = symbolic::parse(self.lexer, target, op)?,
                Slot::Operand(Place::Def(i)) => {
                    self.inst.defs[i] = self.operand(Place::Def(i), target.def_type(op, i))?
                }
                Slot::Operand(Place::Src(1)) if op.unit() == Unit::Smem => self.scalar_offset()?,
                Slot::Operand(Place::Src(i)) => self.inst.srcs[i] = self.source(i)?,
            }
        }
        Ok(())
    }

    fn scalar_offset(&mut self) -> Result<(), ParseError> {
        let start = *self.lexer;
        if self.lexer.at_number() {
            self.inst.mods.imm = self.lexer.integer(i32::MIN.into()..=i32::MAX.into())? as i32;
            return Ok(());
        }
        match self.source(1)? {
            Operand::Reg { first: Reg::NULL, .. } if self.target.supports(Features::NULL_REGISTER) => {}
            Operand::None => return Err(start.expected("an offset")),
            offset => match offset.value(Data::I32) {
                Some(bits) => self.inst.mods.imm = bits as i32,
                None => {
                    self.inst.srcs[1] = offset;
                    self.inst.mods.control = u32::from(self.target.generation == Generation::Cdna);
                }
            },
        }
        Ok(())
    }

    /// Reads a source, inside `-`, `|...|` and their spelled-out forms.
    fn source(&mut self, index: usize) -> Result<Operand, ParseError> {
        let mut closers = SmallVec::<[&str; 3]>::new();
        let start = *self.lexer;
        let mut opens = |word: &str, sign: &str, sign_closer| {
            let is_call = self.lexer.eat_word(word) && self.lexer.eat("(");
            let is_sign = !is_call && !sign.is_empty() && !self.lexer.at_number() && self.lexer.eat(sign);
            closers.push(if is_call {
                ")"
            } else if is_sign {
                sign_closer
            } else {
                ""
            });
            is_call || is_sign
        };
        let (neg, abs, extends) = (opens("neg", "-", ""), opens("abs", "|", "|"), opens("sext", "", ""));
        if (neg || abs) && names::has_neg_lists(self.inst.op) {
            return Err(start.error("packed operands are negated with neg_lo and neg_hi".into()));
        }
        self.inst.mods.neg |= u8::from(neg) << index;
        self.inst.mods.abs |= u8::from(abs) << index;
        if extends {
            let sign_extend = self.sdwa.get_or_insert(DEFAULT_SDWA).sign_extend.get_mut(index);
            *sign_extend.ok_or_else(|| start.error("this operand cannot be sign-extended".into()))? = true;
        }
        let operand = self.operand(Place::Src(index), self.target.src_type(self.inst.op, index))?;
        closers.iter().rev().try_for_each(|closer| self.lexer.expect(closer))?;
        Ok(operand)
    }

    fn operand(&mut self, place: Place, ty: Type) -> Result<Operand, ParseError> {
        let start = *self.lexer;
        if self.lexer.at_number() {
            return constant(self.lexer, ty, ty.class == Class::Literal);
        } else if self.lexer.eat_word("lit") {
            return self.lexer.in_parentheses(|lexer| constant(lexer, ty, true));
        } else if self.lexer.eat_word("off") {
            return Ok(Operand::None);
        }
        let operand = if self.lexer.eat("$") { self.placeholder(place, ty)? } else { self.register(ty)? };
        let is_high = self.lexer.eat(".h");
        if is_high || self.lexer.eat(".l") {
            let writes_half = place == Place::Def(0) && matches!(self.inst.op, Op::VCvtPkFp8F32 | Op::VCvtPkBf8F32);
            let half = if writes_half { RESULT_HALF } else { names::half_bit(self.inst.op, place) };
            if half == 0 && is_high || !self.target.supports(Features::TRUE16) {
                return Err(start.error("this operand cannot be half a register".into()));
            }
            self.inst.mods.op_sel |= if is_high { half } else { 0 };
        }
        Ok(operand)
    }

    fn placeholder(&mut self, place: Place, ty: Type) -> Result<Operand, ParseError> {
        let start = *self.lexer;
        let is_braced = self.lexer.eat("{");
        let rest = self.lexer.rest();
        let digits = &rest[..rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len())];
        let number = digits.parse().map_err(|_| self.lexer.expected("an operand's number"))?;
        self.lexer.advance(digits.len());
        if is_braced {
            self.lexer.expect("}")?;
        }
        self.has_placeholder = true;
        (self.placeholders)(number, place, ty)
            .ok_or_else(|| start.error(format!("${number} cannot be used as {place}")))
    }

    fn register(&mut self, ty: Type) -> Result<Operand, ParseError> {
        let start = *self.lexer;
        let unknown = || start.expected("an operand");
        let word = self.lexer.peek_word().ok_or_else(unknown)?;
        self.lexer.advance(word.len());
        for (name, reg, is_pair) in names::special_registers(self.target) {
            match (word.strip_prefix(name).or(word.strip_prefix(name.trim_start_matches("src_"))), is_pair) {
                (Some(""), true) => return Ok(Operand::reg(reg, 2)),
                (Some(""), false) => return Ok(Operand::reg(reg, if reg == Reg::M0 { 1 } else { ty.dwords })),
                (Some("_lo"), true) => return Ok(Operand::reg(reg, 1)),
                (Some("_hi"), true) => return Ok(Operand::reg(reg.offset(1), 1)),
                _ => {}
            }
        }
        let (prefix, digits) = word.split_at(word.find(|c: char| c.is_ascii_digit()).unwrap_or(word.len()));
        let (base, count) = match prefix {
            "s" => (Reg::sgpr(0), i64::from(self.target.addressable_sgprs)),
            "v" => (Reg::vgpr(0), 256),
            "a" | "acc" => (Reg::agpr(0), 256),
            "ttmp" => (Reg::ttmp(0), 16),
            _ => return Err(unknown()),
        };
        let (first, last) = if digits.is_empty() {
            self.lexer.expect("[")?;
            let first = self.lexer.integer(0..=count - 1)?;
            let last =
                if self.lexer.eat(":") { self.lexer.integer(first..=(first + 31).min(count - 1))? } else { first };
            self.lexer.expect("]")?;
            (first, last)
        } else {
            digits.parse().ok().filter(|&index| index < count).map(|index| (index, index)).ok_or_else(unknown)?
        };
        Ok(Operand::reg(base.offset(first as u16), (last - first + 1) as u8))
    }

    fn modifier(&mut self) -> Result<(), ParseError> {
        let start = *self.lexer;
        let name = self.lexer.peek_word().unwrap_or_default();
        self.lexer.advance(name.len());
        let has_value = self.lexer.eat(":");
        let is_known = match (self.inst.op.unit(), has_value) {
            (Unit::Valu, true) => self.vector_modifier(name)? || self.lane_modifier(name)?,
            (Unit::Valu, false) => self.vector_word(name),
            (Unit::Smem | Unit::Vmem | Unit::Lds, true) => self.memory_modifier(name)?,
            (Unit::Smem | Unit::Vmem | Unit::Lds, false) => self.memory_word(name),
            (Unit::Salu | Unit::Pseudo, _) => false,
        };
        if is_known { Ok(()) } else { Err(start.expected("a modifier of this instruction")) }
    }

    fn vector_word(&mut self, name: &str) -> bool {
        match name {
            "clamp" => self.inst.mods.clamp = true,
            "row_mirror" => self.dpp16 = Some(Dpp16::ROW_MIRROR),
            "row_half_mirror" => self.dpp16 = Some(Dpp16::ROW_HALF_MIRROR),
            _ => return false,
        }
        true
    }

    fn vector_modifier(&mut self, name: &str) -> Result<bool, ParseError> {
        let (target, op, lexer, mods) = (self.target, self.inst.op, &mut *self.lexer, &mut self.inst.mods);
        let spread =
            |packed: u32, bits: &[u8]| (0..bits.len()).fold(0, |mask, i| mask | ((packed >> i & 1) as u8 * bits[i]));
        let (is_mfma, mut mfma) = (target.matrix_passes(op).is_some(), MfmaControl::default());
        match (name, names::byte_select_bits(target, op)) {
            ("op_sel", None) => mods.op_sel |= spread(lexer.packed_list(4, 1)?, names::op_sel_bits(op)),
            ("byte_sel", Some(bits)) => mods.op_sel = spread(lexer.integer(0..=3)? as u32, &bits),
            ("op_sel_hi", _) => mods.op_sel_hi = lexer.packed_list(3, 1)? as u8,
            ("neg_lo", _) if names::has_neg_lists(op) => mods.neg = lexer.packed_list(3, 1)? as u8,
            ("neg_hi", _) if names::has_neg_lists(op) => mods.abs = lexer.packed_list(3, 1)? as u8,
            ("bitop3", _) => mods.imm = lexer.integer(0..=255)? as i32,
            ("fi", _) if op.exchanges() => mods.op_sel |= lexer.integer(0..=1)? as u8,
            ("bound_ctrl", _) if op.exchanges() => mods.op_sel |= lexer.integer(0..=1).map(|_| 2)?,
            ("cbsz", _) if is_mfma => mfma.cbsz = lexer.integer(0..=7)? as u8,
            ("abid", _) if is_mfma => mfma.abid = lexer.integer(0..=15)? as u8,
            ("neg", _) if names::negates_with_blgp(target, op) => mfma.blgp = lexer.packed_list(3, 1)? as u8,
            ("blgp", _) if is_mfma && !names::negates_with_blgp(target, op) => mfma.blgp = lexer.integer(0..=7)? as u8,
            ("mul" | "div", _) => {
                let factor = lexer.integer(1..=4)?;
                match names::OUTPUT_MODIFIERS.iter().position(|&known| known == (name, factor)) {
                    Some(position) => mods.omod = position as u8 + 1,
                    None => return Ok(factor == 1),
                }
            }
            _ => return Ok(false),
        }
        mods.control |= mfma.pack();
        Ok(true)
    }

    /// The controls of DPP and SDWA.
    fn lane_modifier(&mut self, name: &str) -> Result<bool, ParseError> {
        let (lexer, options) = (&mut *self.lexer, &mut self.dpp_options);
        self.has_dpp_options |= matches!(name, "row_mask" | "bank_mask" | "bound_ctrl" | "fi");
        match name {
            "row_mask" => options.row_mask = lexer.integer(0..=15)? as u8,
            "bank_mask" => options.bank_mask = lexer.integer(0..=15)? as u8,
            // The assembler sets the bit for `bound_ctrl:0` too, which is its older spelling.
            "bound_ctrl" => options.bound_ctrl = lexer.integer(0..=1).map(|_| true)?,
            "fi" => options.fetch_inactive = lexer.integer(0..=1)? == 1,
            "quad_perm" => self.dpp16 = Some(lexer.packed_list(4, 2)? as u16),
            "dpp8" => self.dpp8 = Some(lexer.packed_list(8, 3)?),
            "dst_unused" => self.sdwa.get_or_insert(DEFAULT_SDWA).unused = Unused::ALL[lexer.one_of(&names::UNUSED)?],
            "dst_sel" | "src0_sel" | "src1_sel" => {
                let Sdwa { dst, srcs: [src0, src1], .. } = self.sdwa.get_or_insert(DEFAULT_SDWA);
                let select = if name == "dst_sel" {
                    dst
                } else if name == "src0_sel" {
                    src0
                } else {
                    src1
                };
                *select = Select::ALL[lexer.one_of(&names::SELECTS)?];
            }
            _ if !lexer.at_number() => return Ok(false),
            _ => {
                let mut after = *lexer;
                let amount = after.integer(0..=31).ok().map(|amount| amount as u16);
                let fits = |(known, _, range): &(&str, u16, std::ops::Range<u16>)| {
                    *known == name && amount.is_some_and(|amount| range.contains(&amount))
                };
                let Some((_, base, _)) = names::dpp_families(self.target).into_iter().find(fits) else {
                    return Ok(false);
                };
                (*lexer, self.dpp16) = (after, amount.map(|amount| base + amount));
            }
        }
        Ok(true)
    }

    fn memory_word(&mut self, name: &str) -> bool {
        let words = names::ADDRESS_WORDS.iter().chain(names::cache_words(self.target, self.inst.op));
        let bit = words.copied().find(|&(word, _)| word == name).map(|(_, bit)| bit);
        self.inst.mods.cache |= bit.unwrap_or_default();
        bit.is_some() || name == "lds" && matches!(self.inst.op.kind(), Kind::LoadToLds { .. })
    }

    fn memory_modifier(&mut self, name: &str) -> Result<bool, ParseError> {
        let (op, lexer, mods) = (self.inst.op, &mut *self.lexer, &mut self.inst.mods);
        let (is_paired, is_scoped) = (op.is(Flags::PAIRED), self.target.supports(Features::SCOPED_CACHE_BITS));
        match name {
            "offset0" if is_paired => mods.imm |= lexer.integer(0..=255)? as i32,
            "offset1" if is_paired => mods.imm |= (lexer.integer(0..=255)? as i32) << 8,
            "offset" if op == Op::DsSwizzleB32 && lexer.eat_word("swizzle") => {
                mods.imm = lexer.in_parentheses(symbolic::swizzle)? as i32;
            }
            "offset" if !is_paired && mods.imm == 0 => {
                (mods.imm, mods.control) = (lexer.integer(i32::MIN.into()..=i32::MAX.into())? as i32, 0);
            }
            "scope" if is_scoped => {
                mods.cache |= Cache::from_bits_retain((lexer.one_of(&names::SCOPES)? as u16) << names::SCOPE_SHIFT);
            }
            "th" if is_scoped => {
                let (prefix, hints) = names::temporal_hints(op, lexer.rest().contains("BYPASS"));
                let hint = if lexer.eat(prefix) && !lexer.at_number() {
                    lexer.one_of(&hints)? as u16
                } else {
                    lexer.integer(0..=7)? as u16
                };
                mods.cache |= Cache::from_bits_retain(hint);
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Settles the form, of which the mnemonic may have said `named`, and fills in what the text leaves implicit.
    fn finish(self, named: Option<Form>) -> Result<Inst, ParseError> {
        let Parser { target, mut inst, dpp_options, .. } = self;
        let op = inst.op;
        let sdwa = self.sdwa.or((named == Some(Form::Sdwa)).then_some(DEFAULT_SDWA));
        let mismatch = || self.lexer.error("the DPP or SDWA controls are missing, or do not go together".into());
        let ([short, long], control) = match (self.dpp16, self.dpp8, sdwa) {
            (Some(pattern), None, None) => ([Form::Dpp16, Form::FullDpp16], Dpp16 { pattern, ..dpp_options }.pack()),
            (None, Some(selects), None) if (Dpp16 { fetch_inactive: false, ..dpp_options }) == Dpp16::new(0) => {
                ([Form::Dpp8, Form::FullDpp8], Dpp8 { selects, fetch_inactive: dpp_options.fetch_inactive }.pack())
            }
            _ if self.has_dpp_options => return Err(mismatch()),
            (None, None, Some(sdwa)) if op.sdwa_selects_result() => ([Form::Sdwa; 2], sdwa.pack()),
            (None, None, Some(sdwa)) => ([Form::Sdwa; 2], Sdwa { unused: Unused::Pad, ..sdwa }.pack()),
            (None, None, None) => ([Form::Short, Form::Full], inst.mods.control),
            _ => return Err(mismatch()),
        };
        inst.mods.control = control;
        let takes_short = |mut inst: Inst| {
            inst.mods.form = short;
            // With registers still to be chosen, only a literal that the long form cannot hold is a reason for it.
            let needs_short = !target.supports(Features::VOP3_LITERAL) && matches!(inst.srcs[0], Operand::Literal(_));
            (short != Form::Short || !self.has_placeholder || needs_short) && verify(target, &inst).is_ok()
        };
        inst.mods.form = match named {
            None if takes_short(inst) || !target.has_form(op, long) => short,
            None | Some(Form::Full) if long != Form::Sdwa => long,
            None | Some(Form::Sdwa) if short == Form::Sdwa => short,
            Some(Form::Dpp16) if short.is_dpp() => {
                if target.has_form(op, short) {
                    short
                } else {
                    long
                }
            }
            Some(Form::FullDpp16) if short.is_dpp() => long,
            Some(form @ (Form::Short | Form::DualX | Form::DualY)) if short == Form::Short => form,
            _ => return Err(mismatch()),
        };
        if inst.mods.form.is_dual() && op == Op::VCndmaskB32 {
            inst.srcs[2] = target.vcc();
        }
        if op.info().encoding == Encoding::Buffer && op.is(Flags::ATOMIC) && inst.mods.cache.contains(Cache::GLC) {
            inst.defs[0] = match inst.srcs[1] {
                Operand::Reg { first, .. } => Operand::reg(first, op.info().defs[0].dwords),
                data => data,
            };
        }
        inst.fill_implied();
        Ok(inst)
    }
}

/// Reads a number for an operand of type `ty`.
fn constant(lexer: &mut Lexer, ty: Type, is_literal: bool) -> Result<Operand, ParseError> {
    let start = *lexer;
    let width = if ty.data == Data::Mask { 32 * u32::from(ty.dwords) } else { ty.data.constant_bits() };
    let data = if ty.data == Data::Mask && width == 32 { Data::U32 } else { ty.data };
    let fits = |value: i128, bits: u32| (-1 << (bits - 1)..1 << bits).contains(&value);
    let (bits, literal) = match lexer.number()? {
        // A 64-bit operand takes an integer as the literal's own 32 bits.
        Number::Integer(value) if fits(value, width) => {
            // The hardware would not extend the sign of a literal for an unsigned operand.
            let has_literal = fits(value, 32) && (value >= 0 || width < 64 || data == Data::I64);
            (Some(value as u64), has_literal.then_some(value as u32 & u32::MAX >> 32u32.saturating_sub(width)))
        }
        Number::Integer(value) if fits(value, 32) && is_literal => (None, Some(value as u32)),
        Number::Integer(_) => (None, None),
        Number::Float(text) => match names::INLINE_FLOATS.iter().position(|&name| name == text) {
            Some(position) if !is_literal && width < 64 => return Ok(Operand::Inline(240 + position as u8)),
            _ => match float_bits(text, data) {
                Some(bits) if data == Data::F64 => (Some(bits), (bits as u32 == 0).then_some((bits >> 32) as u32)),
                Some(bits) if width == 64 => (Some(bits), None),
                Some(bits) if matches!(data, Data::I16 | Data::U16) => (None, Some(bits as u32)),
                bits => (bits, bits.map(|bits| bits as u32)),
            },
        },
    };
    let inline = bits.and_then(|bits| Operand::inline(bits, data));
    let inline =
        inline.or(literal.filter(|_| data == Data::F64).and_then(|high| Operand::inline(u64::from(high) << 32, data)));
    let operand = inline.filter(|_| !is_literal).or(literal.map(Operand::Literal));
    operand.ok_or_else(|| start.expected("a constant that fits this operand"))
}

/// The decimal `text` in the floating-point format of `data`, if it is in range.
fn float_bits(text: &str, data: Data) -> Option<u64> {
    fn narrow<T: Float>(value: Double) -> Option<u64>
    where
        Double: FloatConvert<T>,
    {
        let narrowed = value.convert(&mut false);
        (!narrowed.status.intersects(Status::OVERFLOW | Status::UNDERFLOW)).then(|| narrowed.value.to_bits() as u64)
    }
    let bits = text.parse::<f64>().ok().filter(|value| value.is_finite())?.to_bits();
    let value = Double::from_bits(bits.into());
    match data {
        Data::F16 | Data::PkF16 | Data::I16 | Data::U16 => narrow::<Half>(value),
        Data::Bf16 | Data::PkBf16 => narrow::<BFloat>(value),
        _ if data.constant_bits() == 64 => Some(bits),
        _ => narrow::<Single>(value),
    }
}
