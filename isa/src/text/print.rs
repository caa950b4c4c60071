//! Instructions as text.

use std::fmt::{self, Display, Formatter, Write};

use smallvec::SmallVec;

use super::names::{self, Slot};
use super::symbolic;
use crate::table::LDS_BIT;
use crate::{
    Cache, Class, Data, Dpp8, Dpp16, Encoding, Features, Flags, Form, Generation, Immediate, Inst, MfmaControl, Op,
    Operand, Place, Reg, RegFile, Sdwa, Target, Type, Unit, VReg, encode, machine,
};

/// Displays an instruction. If it can be encoded, LLVM's assembler turns the text into the same bytes.
///
/// Any other instruction is displayed too, with virtual registers as `%s1` and `%v2`.
#[derive(Clone, Copy)]
pub struct Text<'a> {
    target: &'a Target,
    inst: &'a Inst,
    second: Option<&'a Inst>,
    label: Option<&'a dyn Display>,
    tuples: &'a [VReg],
}

impl<'a> Text<'a> {
    pub fn new(target: &'a Target, inst: &'a Inst) -> Text<'a> {
        Text { target, inst, second: None, label: None, tuples: &[] }
    }

    /// Adds the Y half of a VOPD pair, if there is one.
    pub fn with_second(self, second: Option<&'a Inst>) -> Text<'a> {
        Text { second, ..self }
    }

    /// Names a branch's target, in place of its distance.
    pub fn with_label(self, label: &'a dyn Display) -> Text<'a> {
        Text { label: Some(label), ..self }
    }

    /// Supplies the pool from which virtual tuples take their elements.
    pub fn with_tuples(self, tuples: &'a [VReg]) -> Text<'a> {
        Text { tuples, ..self }
    }
}

impl Display for Text<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut bytes = Vec::new();
        let halves: SmallVec<[Inst; 2]> = [self.inst].into_iter().chain(self.second).copied().collect();
        let lacks_spelling = halves.iter().any(|inst| Text { inst, ..*self }.lacks_spelling());
        if lacks_spelling && encode(self.target, &halves, &mut bytes).is_ok() {
            for (i, &word) in bytes.as_chunks().0.iter().enumerate() {
                write!(f, "{}{:#010x}", if i == 0 { ".long " } else { ", " }, u32::from_le_bytes(word))?;
            }
            f.write_str(" ; ")?;
        }
        self.mnemonic(f)?;
        if self.inst.op.is_pseudo() {
            return self.pseudo_operands(f);
        }
        for (i, slot) in names::slots(self.target, self.inst).into_iter().enumerate() {
            f.write_str(if i == 0 { " " } else { ", " })?;
            match (slot, self.label) {
                (Slot::Operand(place), _) => self.modified_operand(f, place)?,
                (Slot::Immediate, Some(label)) if self.inst.op.info().immediate == Immediate::Branch => label.fmt(f)?,
                (Slot::Immediate, _) => symbolic::print(f, self.target, self.inst.op, self.inst.mods.imm)?,
            }
        }
        match self.inst.op.unit() {
            Unit::Valu => self.vector_modifiers(f)?,
            Unit::Smem | Unit::Vmem | Unit::Lds => self.memory_modifiers(f)?,
            Unit::Salu | Unit::Pseudo => {}
        }
        self.second.map_or(Ok(()), |inst| write!(f, " :: {}", Text { inst, second: None, ..*self }))
    }
}

fn list(f: &mut Formatter<'_>, name: &str, values: impl Iterator<Item = u32>) -> fmt::Result {
    write!(f, " {name}:")?;
    for (i, value) in values.enumerate() {
        write!(f, "{}{value}", if i == 0 { '[' } else { ',' })?;
    }
    f.write_char(']')
}

fn bit_list(f: &mut Formatter<'_>, name: &str, mask: u8, bits: &[u8]) -> fmt::Result {
    list(f, name, bits.iter().map(|bit| u32::from(mask & bit != 0)))
}

fn number_unless_zero(f: &mut Formatter<'_>, name: &str, value: impl Into<i64>) -> fmt::Result {
    match value.into() {
        0 => Ok(()),
        value => write!(f, " {name}:{value}"),
    }
}

/// Whether the assembler would take this literal, written as a plain number, for an inline constant or refuse it.
fn needs_lit(bits: u32, ty: Type) -> bool {
    let is_inline = |bits| Operand::inline(bits, ty.data).is_some();
    let is_too_wide = ty.data.bits() == 16 && bits > 0xffff;
    is_too_wide
        || ty.class != Class::Literal
            && (is_inline(bits.into()) || Operand::Literal(bits).value(ty.data).is_some_and(is_inline))
}

fn virtual_register(f: &mut Formatter<'_>, reg: VReg) -> fmt::Result {
    match reg {
        VReg::UNDEF => f.write_str("undef"),
        _ => write!(f, "%{}{}", if reg.is_vector() { 'v' } else { 's' }, reg.index()),
    }
}

impl Text<'_> {
    /// Whether the assembler has no default syntax for it, so that it is written as data with the text in a comment.
    fn lacks_spelling(&self) -> bool {
        let Inst { op, mods, srcs, .. } = *self.inst;
        let has_odd_constant = srcs.iter().zip(op.info().srcs).any(|(&src, ty)| match src {
            Operand::Literal(bits) if ty.data.bits() == 16 => bits > 0xffff,
            Operand::Literal(bits) => ty.data.is_packed() && needs_lit(bits, ty),
            Operand::Inline(248) if op.is(Flags::MATRIX) => self.target.generation != Generation::Cdna,
            Operand::Inline(240..) => matches!(op, Op::VPkFmacF16 | Op::VAlignbitB32 | Op::VAlignbyteB32),
            _ => false,
        });
        let hints = names::temporal_hints(op, mods.cache.contains(Cache::SCOPE_SYS)).1;
        let has_odd_hint = hints[usize::from(mods.cache.bits() & 7)].is_empty();
        has_odd_constant || self.target.generation == Generation::Rdna4 && (self.names_halves() || has_odd_hint)
    }

    /// Whether 16-bit VGPRs end in `.l` or `.h`. For RDNA 4 the assembler takes that only with `+real-true16`.
    fn names_halves(&self) -> bool {
        let Inst { op, mods, .. } = *self.inst;
        match self.target.generation {
            Generation::Rdna4 => {
                let result = op.info().defs[0].data;
                let is_plain_binary =
                    op.source_count() == 2 && result.bits() == 16 && !result.is_float() && !op.is(Flags::SATURATES);
                let has_op_sel = op.info().encoding == Encoding::Vop3 && !is_plain_binary || result == Data::PkF32;
                matches!(op, Op::VMovB16 | Op::VSwapB16)
                    || mods.op_sel & op.halves() != 0 && (!has_op_sel || !mods.form.is_long() || op == Op::VCndmaskB16)
            }
            _ => self.target.supports(Features::TRUE16),
        }
    }

    fn mnemonic(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (target, op, form) = (self.target, self.inst.op, self.inst.mods.form);
        if form.is_dual() {
            return write!(f, "v_dual_{}", target.mnemonic(op).trim_start_matches("v_"));
        }
        f.write_str(target.mnemonic(op))?;
        let has_both = target.has_form(op, Form::Short) && target.has_vop3(op);
        f.write_str(match form {
            Form::Full if has_both => "_e64",
            Form::Short if has_both => "_e32",
            Form::Dpp16 | Form::Dpp8 => "_dpp",
            Form::FullDpp16 | Form::FullDpp8 => "_e64_dpp",
            Form::Sdwa => "_sdwa",
            _ => "",
        })
    }

    fn pseudo_operands(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (operands, opening) in [(&self.inst.defs[..], " "), (&self.inst.srcs[..], " <- ")] {
            let count = operands.iter().rposition(|&operand| operand != Operand::None).map_or(0, |last| last + 1);
            for (i, &operand) in operands[..count].iter().enumerate() {
                f.write_str(if i == 0 { opening } else { ", " })?;
                self.plain_operand(f, operand)?;
            }
        }
        number_unless_zero(f, "imm", self.inst.mods.imm)
    }

    fn modified_operand(&self, f: &mut Formatter<'_>, place: Place) -> fmt::Result {
        let Inst { op, mods, .. } = *self.inst;
        let (operand, ty, bit) = match place {
            Place::Def(i) => (self.inst.defs[i], op.info().defs[i], 0),
            Place::Src(i) => (self.inst.srcs[i], op.info().srcs[i], 1 << i),
        };
        if operand == Operand::None {
            return match (op.info().encoding, place) {
                (Encoding::Smem, _) => {
                    write!(f, "{}{:#x}", if mods.imm < 0 { "-" } else { "" }, mods.imm.unsigned_abs())
                }
                (Encoding::Buffer, Place::Src(3)) if self.target.generation != Generation::Rdna4 => f.write_char('0'),
                (Encoding::Buffer, Place::Src(3)) => f.write_str("null"),
                _ => f.write_str(if op.unit() == Unit::Vmem { "off" } else { "null" }),
            };
        }
        if operand == Operand::ZERO && place == Place::Src(3) && !self.target.takes_inline(op, 3) {
            return f.write_str("null");
        }
        let [neg, abs] = [mods.neg, mods.abs].map(|mask| mask & bit != 0 && !names::has_neg_lists(op));
        let extends = |i: usize| mods.form == Form::Sdwa && Sdwa::unpack(mods.control).sign_extend[i];
        let (opening, closing) = match (neg, abs) {
            _ if matches!(place, Place::Src(i @ 0..2) if extends(i)) => ("sext(", ")"),
            (true, true) => ("-|", "|"),
            (true, false) if operand.is_constant() => ("neg(", ")"),
            (true, false) => ("-", ""),
            (false, true) => ("|", "|"),
            (false, false) => ("", ""),
        };
        f.write_str(opening)?;
        self.typed_operand(f, operand, ty)?;
        let half = names::half_bit(op, place);
        if half != 0 && operand.is_vector() && self.names_halves() {
            f.write_str(if mods.op_sel & half != 0 { ".h" } else { ".l" })?;
        }
        f.write_str(closing)
    }

    fn typed_operand(&self, f: &mut Formatter<'_>, operand: Operand, ty: Type) -> fmt::Result {
        match operand {
            Operand::Inline(248) if ty.data.bits() == 64 && ty.data != Data::PkF32 => {
                f.write_str("0.15915494309189532")
            }
            Operand::Literal(bits) if needs_lit(bits, ty) => write!(f, "lit({bits:#x})"),
            _ => self.plain_operand(f, operand),
        }
    }

    pub(super) fn plain_operand(&self, f: &mut Formatter<'_>, operand: Operand) -> fmt::Result {
        match operand {
            Operand::None => f.write_str("undef"),
            Operand::Reg { first, len } => self.register(f, first, len.into()),
            Operand::Virt(reg) => virtual_register(f, reg),
            Operand::Tuple { start, len, .. } if start as usize + usize::from(len) > self.tuples.len() => {
                write!(f, "%tuple{start}")
            }
            Operand::Tuple { .. } => {
                f.write_char('[')?;
                for (i, &reg) in machine::vregs(&operand, self.tuples).iter().enumerate() {
                    f.write_str(if i == 0 { "" } else { ", " })?;
                    virtual_register(f, reg)?;
                }
                f.write_char(']')
            }
            Operand::Inline(code @ 240..=248) => f.write_str(names::INLINE_FLOATS[usize::from(code - 240)]),
            Operand::Inline(code) => match operand.value(Data::I32) {
                Some(value) => write!(f, "{}", value as i32),
                None => write!(f, "inline({code})"),
            },
            Operand::Literal(bits) => write!(f, "{bits:#x}"),
        }
    }

    fn register(&self, f: &mut Formatter<'_>, first: Reg, len: u16) -> fmt::Result {
        for (name, reg, is_pair) in names::special_registers(self.target) {
            match (first.0.wrapping_sub(reg.0), is_pair, len) {
                (0, true, 1) => return write!(f, "{name}_lo"),
                (1, true, 1) => return write!(f, "{name}_hi"),
                (0, ..) => return f.write_str(name),
                _ => {}
            }
        }
        let (prefix, index) = match first.file() {
            RegFile::Sgpr if (Reg::ttmp(0)..Reg::ttmp(16)).contains(&first) => ("ttmp", first.0 - Reg::ttmp(0).0),
            RegFile::Sgpr => ("s", first.index()),
            RegFile::Vgpr => ("v", first.index()),
            RegFile::Agpr => ("a", first.index()),
        };
        if len <= 1 { write!(f, "{prefix}{index}") } else { write!(f, "{prefix}[{index}:{}]", index + len - 1) }
    }

    fn vector_modifiers(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Inst { op, mods, .. } = *self.inst;
        if self.target.matrix_passes(op).is_some() {
            let MfmaControl { cbsz, abid, blgp } = MfmaControl::unpack(mods.control);
            number_unless_zero(f, "cbsz", cbsz)?;
            number_unless_zero(f, "abid", abid)?;
            let is_neg = blgp != 0 && names::negates_with_blgp(self.target, op);
            return if is_neg { bit_list(f, "neg", blgp, &[1, 2, 4]) } else { number_unless_zero(f, "blgp", blgp) };
        }
        if mods.imm != 0 {
            write!(f, " bitop3:{:#x}", mods.imm)?;
        }
        self.op_sel(f)?;
        if op.info().encoding == Encoding::Vop3p {
            let op_sel_hi = mods.op_sel_hi & self.target.modifiers(op, Form::Full).op_sel_hi;
            if op_sel_hi != names::default_op_sel_hi(self.target, op) {
                bit_list(f, "op_sel_hi", op_sel_hi, names::op_sel_bits(op))?;
            }
        }
        for (name, mask) in [("neg_lo", mods.neg), ("neg_hi", mods.abs)] {
            if mask != 0 && names::has_neg_lists(op) {
                bit_list(f, name, mask, names::op_sel_bits(op))?;
            }
        }
        if mods.clamp {
            f.write_str(" clamp")?;
        }
        if let Some((name, factor)) = names::OUTPUT_MODIFIERS.get(usize::from(mods.omod).wrapping_sub(1)) {
            write!(f, " {name}:{factor}")?;
        }
        match mods.form {
            Form::Dpp16 | Form::FullDpp16 => self.dpp16(f, Dpp16::unpack(mods.control)),
            Form::Dpp8 | Form::FullDpp8 => {
                let dpp = Dpp8::unpack(mods.control);
                list(f, "dpp8", (0..8).map(|lane| dpp.selects >> (3 * lane) & 7))?;
                number_unless_zero(f, "fi", dpp.fetch_inactive)
            }
            Form::Sdwa => self.sdwa(f, Sdwa::unpack(mods.control)),
            _ => Ok(()),
        }
    }

    fn op_sel(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Inst { op, mods, srcs, .. } = *self.inst;
        let vectors = (0..3).fold(8, |mask, i| mask | u8::from(srcs[i].is_vector()) << i);
        let in_names = if self.names_halves() { op.halves() & vectors } else { 0 };
        if mods.op_sel & !in_names == 0 {
            Ok(())
        } else if let Some([one, two]) = names::byte_select_bits(self.target, op) {
            number_unless_zero(f, "byte_sel", u8::from(mods.op_sel & one != 0) + 2 * u8::from(mods.op_sel & two != 0))
        } else if op.exchanges() {
            number_unless_zero(f, "bound_ctrl", mods.op_sel >> 1)?;
            number_unless_zero(f, "fi", mods.op_sel & 1)
        } else {
            bit_list(f, "op_sel", mods.op_sel, names::op_sel_bits(op))
        }
    }

    fn dpp16(&self, f: &mut Formatter<'_>, dpp: Dpp16) -> fmt::Result {
        let families = names::dpp_families(self.target);
        let family = families.iter().find(|(_, base, range)| range.contains(&dpp.pattern.wrapping_sub(*base)));
        match (dpp.pattern, family) {
            (Dpp16::ROW_MIRROR, _) => f.write_str(" row_mirror")?,
            (Dpp16::ROW_HALF_MIRROR, _) => f.write_str(" row_half_mirror")?,
            (pattern, Some((name, base, _))) => write!(f, " {name}:{}", pattern - base)?,
            (pattern, None) => list(f, "quad_perm", (0..4).map(|lane| u32::from(pattern >> (2 * lane) & 3)))?,
        }
        write!(f, " row_mask:{:#x} bank_mask:{:#x}", dpp.row_mask, dpp.bank_mask)?;
        number_unless_zero(f, "bound_ctrl", dpp.bound_ctrl)?;
        number_unless_zero(f, "fi", dpp.fetch_inactive)
    }

    fn sdwa(&self, f: &mut Formatter<'_>, sdwa: Sdwa) -> fmt::Result {
        if self.inst.op.sdwa_selects_result() {
            let (select, unused) = (names::SELECTS[sdwa.dst as usize], names::UNUSED[sdwa.unused as usize]);
            write!(f, " dst_sel:{select} dst_unused:{unused}")?;
        }
        let mut selects = sdwa.srcs.iter().enumerate().take(self.inst.op.source_count());
        selects.try_for_each(|(i, &select)| write!(f, " src{i}_sel:{}", names::SELECTS[select as usize]))
    }

    fn memory_modifiers(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Inst { op, mods, srcs, .. } = *self.inst;
        let words = |f: &mut Formatter<'_>, words: &[(&str, Cache)]| {
            words.iter().filter(|(_, bit)| mods.cache.contains(*bit)).try_for_each(|(name, _)| write!(f, " {name}"))
        };
        words(f, &names::ADDRESS_WORDS)?;
        if op.is(Flags::PAIRED) {
            number_unless_zero(f, "offset0", mods.imm & 255)?;
            number_unless_zero(f, "offset1", mods.imm >> 8)?;
        } else if op.unit() != Unit::Smem {
            number_unless_zero(f, "offset", mods.imm)?;
        } else if srcs[1] != Operand::None && mods.control == 0 {
            write!(f, " offset:{}", mods.imm)?;
        }
        words(f, names::cache_words(self.target, op))?;
        if self.target.supports(Features::SCOPED_CACHE_BITS) {
            let (prefix, hints) = names::temporal_hints(op, mods.cache.contains(Cache::SCOPE_SYS));
            match usize::from(mods.cache.bits() & 7) {
                0 => {}
                hint if hints[hint].is_empty() => write!(f, " th:{hint}")?,
                hint => write!(f, " th:{prefix}{}", hints[hint])?,
            }
            if mods.cache.intersects(Cache::SCOPE_SYS) {
                write!(f, " scope:{}", names::SCOPES[usize::from(mods.cache.bits() >> names::SCOPE_SHIFT & 3)])?;
            }
        }
        if self.target.code(op).is_some_and(|code| code.number >= LDS_BIT) {
            f.write_str(" lds")?;
        }
        Ok(())
    }
}
