//! The operands and modifiers that one instruction has, where they depend on more than its opcode.

use crate::{
    Atomic, Cache, Class, Data, Element, Encoding, Features, Flags, Form, Generation, Inst, Kind, MfmaControl, Op,
    Operand, Sdwa, Target, Type, Unit, Unused,
};

/// The modifiers that an opcode accepts in some form. The masks are laid out as those of [`crate::Mods`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Modifiers {
    pub neg: u8,
    pub abs: u8,
    pub op_sel: u8,
    pub op_sel_hi: u8,
    pub clamp: bool,
    pub omod: bool,
}

/// The `op_sel` bit of the result.
pub const RESULT_HALF: u8 = 8;
const ABSENT: Type = Type { data: Data::U32, dwords: 0, class: Class::Absent };

impl Op {
    /// A bit for each of the first three sources that passes `test`.
    fn sources(self, test: impl Fn(Type) -> bool) -> u8 {
        let srcs = &self.info().srcs;
        (0..3).fold(0, |mask, i| mask | u8::from(srcs[i].is_present() && test(srcs[i])) << i)
    }

    pub(crate) fn source_count(self) -> usize {
        self.info().srcs.iter().filter(|ty| ty.is_present()).count()
    }

    /// The `op_sel` bits of its 16-bit operands.
    pub(crate) fn halves(self) -> u8 {
        let is_half = |ty: Type| ty.data.bits() == 16 && ty.class != Class::Literal;
        self.sources(is_half) | if is_half(self.info().defs[0]) { RESULT_HALF } else { 0 }
    }

    /// Whether `op_sel_hi` tells which of its sources are f16.
    pub(crate) fn is_mixed_precision(self) -> bool {
        matches!(self, Op::VFmaMixF32 | Op::VFmaMixloF16 | Op::VFmaMixhiF16)
    }

    /// Whether it writes its source, which is then also `defs[1]`.
    pub(crate) fn exchanges(self) -> bool {
        self.info().defs[1].class == Class::Vgpr
    }

    /// Whether it adds an SGPR, as a rule `null`, to the count that it waits for.
    pub(crate) fn waits_with_register(self) -> bool {
        matches!(self, Op::SWaitcntVscnt | Op::SWaitcntVmcnt | Op::SWaitcntExpcnt | Op::SWaitcntLgkmcnt)
    }

    /// Whether it shifts a 64-bit vector, by an amount in its first source.
    pub fn is_wide_shift(self) -> bool {
        matches!(self, Op::VLshlrevB64 | Op::VLshrrevB64 | Op::VAshrrevI64)
    }

    fn is_scaled_conversion(self) -> bool {
        self.info().mnemonic.starts_with("v_cvt_scalef32")
    }

    /// Whether its SDWA form can write part of a register.
    pub(crate) fn sdwa_selects_result(self) -> bool {
        self.info().defs[0].data != Data::Mask && !self.widens_fp8()
    }

    pub(crate) fn widens_fp8(self) -> bool {
        matches!(self, Op::VCvtF32Fp8 | Op::VCvtF32Bf8 | Op::VCvtPkF32Fp8 | Op::VCvtPkF32Bf8)
    }

    pub(crate) fn is_lds_compare_swap(self) -> bool {
        self.unit() == Unit::Lds && matches!(self.kind(), Kind::Atomic(Atomic::CompareSwap, _))
    }
}

impl Form {
    pub const fn is_dpp(self) -> bool {
        matches!(self, Form::Dpp16 | Form::Dpp8 | Form::FullDpp16 | Form::FullDpp8)
    }

    pub(crate) const fn is_dual(self) -> bool {
        matches!(self, Form::DualX | Form::DualY)
    }

    /// Whether a vector ALU instruction in this form is VOP3 or VOP3P.
    pub(crate) const fn is_long(self) -> bool {
        matches!(self, Form::Full | Form::FullDpp16 | Form::FullDpp8)
    }
}

impl Inst {
    /// Whether what `defs[0]` held beforehand can show in the result.
    pub fn reads_old(&self) -> bool {
        let keeps_some = match self.mods.form {
            Form::Sdwa => Sdwa::unpack(self.mods.control).unused == Unused::Preserve,
            form => form.is_dpp(),
        };
        let returns_in_place = self.op.info().encoding == Encoding::Buffer && self.op.is(Flags::ATOMIC);
        self.defs[0].is_vector() && (keeps_some || returns_in_place) || self.op.is(Flags::READS_OLD)
    }

    /// Sets what follows from the physical operands that an encoding names.
    pub(crate) fn fill_implied(&mut self) {
        if self.op.exchanges() {
            self.defs[1] = self.srcs[0];
        }
        if self.reads_old() {
            self.old = self.defs[0];
        }
    }
}

impl Target {
    /// `form`, but [`Form::Short`] where [`Form::Full`] means the same.
    pub(crate) fn actual_form(&self, op: Op, form: Form) -> Form {
        if form == Form::Full && op.unit() == Unit::Valu && !self.has_vop3(op) { Form::Short } else { form }
    }

    /// Which of `srcs` comes at `position` in the encoding and the text of a memory access. Before gfx1100, a
    /// compare-and-swap in LDS has the expected value first.
    pub(crate) fn memory_source(&self, op: Op, position: usize) -> usize {
        if self.generation < Generation::Rdna3 && op.is_lds_compare_swap() { [0, 2, 1, 3][position] } else { position }
    }

    /// The type of `inst.defs[index]`, given the modifiers.
    pub(crate) fn def_type_in(&self, inst: &Inst, index: usize) -> Type {
        let returns_nothing =
            inst.op.unit() == Unit::Vmem && inst.op.is(Flags::ATOMIC) && !inst.mods.cache.contains(Cache::GLC);
        if returns_nothing { ABSENT } else { self.def_type(inst.op, index) }
    }

    /// The type of `inst.srcs[index]`, given the modifiers and the scalar address.
    pub(crate) fn src_type_in(&self, inst: &Inst, index: usize) -> Type {
        let (info, ty) = (inst.op.info(), self.src_type(inst.op, index));
        match (info.encoding, info.kind, index) {
            (Encoding::Global, _, 0) if ty.is_present() && inst.srcs[2] != Operand::None => Type { dwords: 1, ..ty },
            (Encoding::Buffer, _, 0) => match (inst.mods.cache & (Cache::OFFEN | Cache::IDXEN)).bits().count_ones() {
                0 => ABSENT,
                dwords => Type { dwords: dwords as u8, ..ty },
            },
            (_, Kind::Matrix(matrix), 0 | 1) if matrix.a == Element::Selected => {
                let control = MfmaControl::unpack(inst.mods.control);
                let format = [control.cbsz, control.blgp][index];
                Type { dwords: [8, 6, 4, 4][usize::from(format / 2)], ..ty }
            }
            _ => ty,
        }
    }

    /// The modifiers that `op` accepts in `form`.
    pub fn modifiers(&self, op: Op, form: Form) -> Modifiers {
        let Some(encoding) = self.encoding(op).filter(|_| op.unit() == Unit::Valu) else { return Modifiers::default() };
        let info = op.info();
        let halves = if self.supports(Features::TRUE16) { op.halves() } else { 0 };
        let form = self.actual_form(op, form);
        if matches!(form, Form::Short | Form::Dpp8 | Form::DualX | Form::DualY) {
            return Modifiers { op_sel: halves, ..Modifiers::default() };
        }
        if encoding == Encoding::Vop3p {
            return self.packed_modifiers(op);
        }
        let is_select = matches!(op, Op::VCndmaskB32 | Op::VCndmaskB16);
        let neg = if is_select { 0b11 } else { op.sources(|ty| ty.data.is_float()) };
        let (result, has_carry) = (info.defs[0].data, info.defs[1].data == Data::Mask);
        let narrows = info.srcs[0].data.is_float() && op.is(Flags::READS_OLD) && !op.is(Flags::COMMUTES);
        let is_plain = !(narrows || op.widens_fp8() || op.is(Flags::DOT) || op.is_scaled_conversion());
        let is_float = result.is_float() || info.srcs[0].data.is_float();
        let clamp = op.is(Flags::SATURATES) || is_plain && is_float && result != Data::Mask;
        let omod = is_plain && result.is_float() && !result.is_packed();
        match form {
            Form::Dpp16 => Modifiers { neg, abs: neg, op_sel: halves, ..Modifiers::default() },
            Form::Sdwa => Modifiers { neg, abs: neg, clamp: op.sdwa_selects_result(), omod, ..Modifiers::default() },
            _ => {
                let abs = if has_carry { 0 } else { neg };
                Modifiers { neg, abs, op_sel: self.vop3_op_sel(op, encoding), op_sel_hi: 0, clamp, omod }
            }
        }
    }

    fn vop3_op_sel(&self, op: Op, encoding: Encoding) -> u8 {
        use Op::*;
        let true16 = self.supports(Features::TRUE16);
        match op {
            // Fetching inactive lanes, and bound control.
            VPermlane16B32 | VPermlanex16B32 | VPermlane16VarB32 | VPermlanex16VarB32 => 0b11,
            VPermlane16SwapB32 | VPermlane32SwapB32 => 0b11,
            // A byte or a half, of the source or of the result.
            VCvtF32Fp8 | VCvtF32Bf8 if true16 => 0b11,
            VCvtSrFp8F32 | VCvtSrBf8F32 => 0b1100,
            VCvtPkFp8F32 | VCvtPkBf8F32 | VCvtSrF16F32 | VCvtSrBf16F32 => RESULT_HALF,
            VCvtScalef32F32Fp8 | VCvtScalef32F32Bf8 => 0b11,
            VCvtScalef32F16Fp8 | VCvtScalef32F16Bf8 => 0b11 | RESULT_HALF,
            _ if op.is_scaled_conversion() && op.is(Flags::READS_OLD) => RESULT_HALF,
            _ if op.is_scaled_conversion() => 1,
            VMadLegacyF16 | VMadLegacyU16 | VMadLegacyI16 | VFmaLegacyF16 | VDivFixupLegacyF16 => 0,
            _ if op.is(Flags::IGNORES_EXEC) => 0,
            _ if true16 || encoding == Encoding::Vop3 => op.halves(),
            _ => 0,
        }
    }

    fn packed_modifiers(&self, op: Op) -> Modifiers {
        let info = op.info();
        let (all, none) = (op.sources(|_| true), Modifiers::default());
        let clamp = op.is(Flags::SATURATES) || info.srcs[0].data.is_float();
        match info.kind {
            Kind::Matrix(_) if self.generation == Generation::Cdna => none,
            Kind::Matrix(matrix) => match matrix.a {
                Element::Iu8 | Element::Iu4 => Modifiers { neg: 0b11, clamp: true, ..none },
                Element::Fp8 | Element::Bf8 => Modifiers { neg: 0b100, abs: 0b100, ..none },
                _ => {
                    let takes_half = self.generation == Generation::Rdna3 && matrix.result != Element::F32;
                    Modifiers { neg: all, abs: all, op_sel: u8::from(takes_half) << 2, ..none }
                }
            },
            // Here `neg` makes a source signed.
            _ if matches!(op, Op::VDot4I32Iu8 | Op::VDot8I32Iu4) => Modifiers { neg: 0b11, clamp, ..none },
            _ if info.srcs[0].data.is_packed() || op.is_mixed_precision() => {
                let neg = if info.srcs[0].data.is_float() { all } else { 0 };
                let op_sel = if op.is(Flags::DOT) && self.supports(Features::PLAIN_DOT_OPERANDS) { 0 } else { all };
                Modifiers { neg, abs: neg, op_sel, op_sel_hi: all, clamp, omod: false }
            }
            _ if info.defs[0].data == Data::F32 => Modifiers { neg: 0b100, abs: 0b100, ..none },
            _ => Modifiers { clamp, ..none },
        }
    }
}
