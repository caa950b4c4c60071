//! The rules that an instruction must obey to have an encoding.

use std::fmt;

use super::layout;
use crate::shape::RESULT_HALF;
use crate::{
    Cache, Class, Data, Dpp16, Element, Encoding, Features, Flags, Form, Generation, Immediate, Inst, Kind,
    MfmaControl, Op, Operand, Reg, RegFile, Sdwa, Select, Space, Target, Type, Unit,
};

/// One of an instruction's operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Def(usize),
    Src(usize),
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Place::Def(index) => write!(f, "result {index}"),
            Place::Src(index) => write!(f, "source {index}"),
        }
    }
}

/// The rule that an instruction breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Problem {
    #[error("{0} has no such instruction")]
    Unsupported(&'static str),
    #[error("it has no {0:?} form here")]
    Form(Form),
    #[error("{0} is missing")]
    Missing(Place),
    #[error("it takes no {0}")]
    Extra(Place),
    #[error("{0} cannot be {1}")]
    Class(Place, &'static str),
    #[error("{place} takes {expected} registers, not {found}")]
    Width { place: Place, expected: u8, found: usize },
    #[error("{0} names a register that does not exist")]
    Register(Place),
    #[error("{0} is misaligned")]
    Alignment(Place),
    #[error("{0} must be VCC in this form")]
    NotVcc(Place),
    #[error("{0} must be in the same registers as {1}")]
    NotTied(Place, Place),
    #[error("it mixes VGPRs and AGPRs")]
    MixedFiles,
    #[error("it has two different literals")]
    Literals,
    #[error("it reads {found} SGPRs and literals, and may read {limit}")]
    ConstantBus { found: u32, limit: u32 },
    #[error("the immediate {value} is outside {min} to {max}")]
    Immediate { value: i32, min: i32, max: i32 },
    #[error("it cannot have this {0}")]
    Modifier(&'static str),
    #[error("this combination of addresses is not supported")]
    Addresses,
    #[error("in a VOPD pair, {0}")]
    Pair(&'static str),
    #[error("a register is still virtual")]
    Virtual,
    #[error("a value is too wide for its field")]
    Overflow,
}

/// Why an instruction has no encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{mnemonic}: {problem}")]
pub struct InstError {
    pub mnemonic: &'static str,
    pub problem: Problem,
}

impl Problem {
    pub(super) fn at(self, target: &Target, inst: &Inst) -> InstError {
        InstError { mnemonic: target.mnemonic(inst.op), problem: self }
    }
}

fn require(holds: bool, problem: Problem) -> Result<(), Problem> {
    if holds { Ok(()) } else { Err(problem) }
}

/// Checks that `inst` can be encoded. Virtual registers pass wherever an allocation could make them legal.
pub fn verify(target: &Target, inst: &Inst) -> Result<(), InstError> {
    let checker = Checker { target, inst, form: target.actual_form(inst.op, inst.mods.form) };
    checker.check().map_err(|problem| problem.at(target, inst))
}

/// Checks that two instructions on physical registers, in [`Form::DualX`] and [`Form::DualY`], can issue together.
pub fn verify_pair(target: &Target, x: &Inst, y: &Inst) -> Result<(), InstError> {
    verify(target, x)?;
    verify(target, y)?;
    check_pair(target, x, y).map_err(|problem| problem.at(target, x))
}

fn check_pair(target: &Target, x: &Inst, y: &Inst) -> Result<(), Problem> {
    require((x.mods.form, y.mods.form) == (Form::DualX, Form::DualY), Problem::Pair("X comes first, then Y"))?;
    let clash = |a: Operand, b: Operand, banks: u16| match (a, b) {
        (Operand::Reg { first: a, .. }, Operand::Reg { first: b, .. }) => {
            a.file() == RegFile::Vgpr && b.file() == RegFile::Vgpr && a.0 % banks == b.0 % banks
        }
        _ => false,
    };
    require(!clash(x.defs[0], y.defs[0], 2), Problem::Pair("one result is even and the other odd"))?;
    let third = |inst: &Inst| if inst.op.is(Flags::READS_OLD) { inst.defs[0] } else { inst.srcs[2] };
    let two_moves = target.supports(Features::MOVE_PAIR_PORT) && x.op == Op::VMovB32 && y.op == Op::VMovB32;
    let conflicts =
        !two_moves && clash(x.srcs[0], y.srcs[0], 4) || clash(x.srcs[1], y.srcs[1], 4) || clash(third(x), third(y), 2);
    require(!conflicts, Problem::Pair("sources in the same place come from different banks"))?;
    check_scalar_reads(x.srcs[..3].iter().chain(&y.srcs[..3]), 2)
}

/// Checks that there is at most one literal, and that no more than `limit` different scalars are read.
fn check_scalar_reads<'a>(srcs: impl Iterator<Item = &'a Operand>, limit: u32) -> Result<(), Problem> {
    let (mut seen, mut count) = ([Operand::None; 6], 0);
    for &src in srcs {
        match src {
            Operand::None | Operand::Inline(_) | Operand::Reg { first: Reg::NULL, .. } => continue,
            _ if src.is_vector() || seen[..count].contains(&src) => continue,
            Operand::Literal(_) if seen[..count].iter().any(|other| other.is_constant()) => {
                return Err(Problem::Literals);
            }
            _ => seen[count] = src,
        }
        count += 1;
    }
    require(count as u32 <= limit, Problem::ConstantBus { found: count as u32, limit })
}

struct Checker<'a> {
    target: &'a Target,
    inst: &'a Inst,
    form: Form,
}

impl Checker<'_> {
    fn check(&self) -> Result<(), Problem> {
        let Checker { target, inst, .. } = *self;
        require(target.has(inst.op), Problem::Unsupported(target.name))?;
        require(inst.mods.form == Form::Full || target.has_form(inst.op, inst.mods.form), Problem::Form(self.form))?;
        self.check_modifiers()?;
        self.check_immediate()?;
        for (i, &def) in inst.defs.iter().enumerate() {
            self.check_operand(Place::Def(i), def, target.def_type_in(inst, i))?;
        }
        for (i, &src) in inst.srcs.iter().enumerate() {
            self.check_operand(Place::Src(i), src, target.src_type_in(inst, i))?;
        }
        match inst.op.unit() {
            Unit::Salu => check_scalar_reads(inst.srcs.iter(), u32::MAX),
            Unit::Valu => self.check_vector_alu(),
            _ => self.check_memory(),
        }
    }

    fn check_modifiers(&self) -> Result<(), Problem> {
        let Checker { target, inst: Inst { op, mods, .. }, form } = *self;
        if mods.neg | mods.abs | mods.op_sel | mods.op_sel_hi | mods.omod != 0 || mods.clamp {
            let allowed = target.modifiers(*op, form);
            // The encoder sets the bits that mean nothing, so they may be set already.
            let op_sel_hi = if op.info().encoding == Encoding::Vop3p { 0b111 } else { 0 };
            require(mods.neg & !allowed.neg == 0, Problem::Modifier("neg"))?;
            require(mods.abs & !allowed.abs == 0, Problem::Modifier("abs"))?;
            require(mods.op_sel & !allowed.op_sel == 0, Problem::Modifier("op_sel"))?;
            require(mods.op_sel_hi & !op_sel_hi == 0, Problem::Modifier("op_sel_hi"))?;
            require(!mods.clamp || allowed.clamp, Problem::Modifier("clamp"))?;
            require(mods.omod == 0 || allowed.omod && mods.omod < 4, Problem::Modifier("omod"))?;
        }
        let is_valid = match form {
            Form::Dpp16 | Form::FullDpp16 => {
                let dpp = Dpp16::unpack(mods.control);
                let is_wide = op.info().srcs[0].dwords > 1 || op.info().defs[0].dwords > 1;
                dpp.pack() == mods.control
                    && dpp.is_supported(target)
                    && (!is_wide || dpp.pattern & !15 == Dpp16::ROW_SHARE)
            }
            Form::Dpp8 | Form::FullDpp8 => mods.control & 0xfe == 0,
            Form::Sdwa => {
                let sdwa = Sdwa::unpack(mods.control);
                let is_plain_result = (sdwa.dst, sdwa.unused) == Default::default();
                let is_valid_source = |i: usize| match op.info().srcs[i] {
                    ty if !ty.is_present() => sdwa.srcs[i] == Select::Dword && !sdwa.sign_extend[i],
                    ty => !sdwa.sign_extend[i] || !ty.data.is_float() && *op != Op::VCndmaskB32 && !op.widens_fp8(),
                };
                sdwa.pack() == mods.control
                    && (is_plain_result || op.sdwa_selects_result())
                    && (0..2).all(is_valid_source)
            }
            _ if target.matrix_passes(*op).is_some() => {
                let selects_formats = matches!(op.kind(), Kind::Matrix(matrix) if matrix.a == Element::Selected);
                mods.control < 1 << 10 && !(selects_formats && MfmaControl::unpack(mods.control).abid != 0)
            }
            _ if op.unit() == Unit::Smem && target.generation == Generation::Cdna => mods.control <= 1,
            _ => mods.control == 0,
        };
        require(is_valid, Problem::Modifier("control"))?;
        require(mods.cache.is_empty() || self.cache_bits().contains(mods.cache), Problem::Modifier("cache bit"))
    }

    fn cache_bits(&self) -> Cache {
        let (target, op) = (self.target, self.inst.op);
        let fields = &layout::memory(target, op.info().encoding).cache;
        let encodable =
            Cache::from_bits_retain((0..fields.len()).fold(0, |mask, i| mask | u16::from(fields[i].exists()) << i));
        match op.unit() {
            Unit::Vmem if op.is(Flags::ATOMIC) && target.supports(Features::SC_CACHE_BITS) => encodable,
            // Of the third bit, RDNA 4 alone has a use in an atomic, and that only without a result.
            Unit::Vmem if op.is(Flags::ATOMIC) => {
                let cascades = target.supports(Features::SCOPED_CACHE_BITS) && self.inst.defs[0] == Operand::None;
                encodable - if cascades { Cache::empty() } else { Cache::DLC | Cache::SC1 }
            }
            Unit::Smem | Unit::Vmem if op.space().is_some() => encodable,
            // Invalidations and write-backs name only a scope.
            Unit::Vmem if target.supports(Features::SC_CACHE_BITS) => Cache::GLC | Cache::SC1,
            Unit::Vmem => encodable & Cache::SCOPE_SYS,
            _ => Cache::empty(),
        }
    }

    fn check_immediate(&self) -> Result<(), Problem> {
        let (op, value) = (self.inst.op, self.inst.mods.imm);
        let range = match (op.info().immediate, op.space()) {
            _ if value == 0 => return Ok(()),
            (_, Some(space)) => self.target.offset_range(space),
            _ if op.unit() == Unit::Lds && op != Op::DsNop => self.target.offset_range(Space::Lds),
            (Immediate::None, _) => 0..=0,
            (Immediate::Signed | Immediate::Branch, _) => -0x8000..=0x7fff,
            _ if matches!(op, Op::SSetGprIdxOn | Op::SSetGprIdxMode) => 0..=15,
            _ if matches!(op.info().encoding, Encoding::Sopk | Encoding::Sopp) => 0..=0xffff,
            _ => 0..=0xff,
        };
        require(range.contains(&value), Problem::Immediate { value, min: *range.start(), max: *range.end() })
    }

    fn may_be_absent(&self, place: Place, ty: Type) -> bool {
        match (self.inst.op.info().encoding, place) {
            (Encoding::Smem, Place::Src(1)) | (Encoding::Buffer, Place::Src(3)) => true,
            (Encoding::Global, Place::Src(2)) | (Encoding::Scratch, Place::Src(0 | 2)) => true,
            (Encoding::Sopk, Place::Src(0)) => self.inst.op.waits_with_register(),
            (_, Place::Def(1)) if ty.data == Data::Mask => {
                self.target.supports(Features::NULL_REGISTER) && self.form.is_long()
            }
            (_, Place::Def(1)) => true,
            _ => false,
        }
    }

    fn check_operand(&self, place: Place, operand: Operand, ty: Type) -> Result<(), Problem> {
        if operand == Operand::None {
            return require(!ty.is_present() || self.may_be_absent(place, ty), Problem::Missing(place));
        }
        require(ty.is_present(), Problem::Extra(place))?;
        let Checker { target, inst, form } = *self;
        let needs_vgpr = self.needs_vgpr(place, ty);
        match (operand, place) {
            (Operand::Inline(_), Place::Src(i)) => {
                let is_no_offset = operand == Operand::ZERO && i == 3;
                let is_allowed = target.takes_inline(inst.op, i) && !needs_vgpr || is_no_offset;
                // A 16-bit integer would read the low half of an f32, which is never what is meant.
                let is_misread = matches!(operand, Operand::Inline(240..)) && matches!(ty.data, Data::I16 | Data::U16);
                let is_constant = operand.value(ty.data).is_some() && !is_misread;
                return require(is_allowed && is_constant, Problem::Class(place, "this constant"));
            }
            (Operand::Literal(_), Place::Src(i)) => {
                return require(target.takes_literal(inst.op, i, form), Problem::Class(place, "a literal"));
            }
            (Operand::Inline(_) | Operand::Literal(_), _) => return Err(Problem::Class(place, "a constant")),
            _ => {}
        }
        let file = match operand {
            Operand::Reg { first, .. } => first.file(),
            _ if !operand.is_vector() => RegFile::Sgpr,
            _ if ty.class == Class::Agpr => RegFile::Agpr,
            _ => RegFile::Vgpr,
        };
        let (is_allowed, name) = match file {
            RegFile::Sgpr => (matches!(ty.class, Class::Any | Class::Sgpr | Class::Scalar) && !needs_vgpr, "an SGPR"),
            RegFile::Vgpr => {
                (matches!(ty.class, Class::Any | Class::Vgpr | Class::Vector | Class::Accumulator), "a VGPR")
            }
            RegFile::Agpr => {
                let takes_agpr = matches!(ty.class, Class::Agpr | Class::Vector | Class::Accumulator);
                (takes_agpr && target.supports(Features::AGPRS), "an AGPR")
            }
        };
        require(is_allowed, Problem::Class(place, name))?;
        let found = operand.width();
        let is_null = matches!(operand, Operand::Reg { first: Reg::NULL, .. });
        require(found == usize::from(ty.dwords) || is_null, Problem::Width { place, expected: ty.dwords, found })?;
        let is_implicit = ty.data == Data::Mask && !form.is_long() && (form, place) != (Form::Sdwa, Place::Def(0));
        require(!is_implicit || operand == target.vcc(), Problem::NotVcc(place))?;
        match operand {
            Operand::Reg { first, len } => self.check_register(place, first, len, ty),
            _ => Ok(()),
        }
    }

    /// Whether the form has room only for a VGPR in this place.
    fn needs_vgpr(&self, place: Place, ty: Type) -> bool {
        match (self.form, place) {
            _ if ty.class != Class::Any => false,
            (Form::Short | Form::DualX | Form::DualY, Place::Src(i)) => i > 0,
            (Form::Dpp16 | Form::Dpp8, _) | (Form::FullDpp16 | Form::FullDpp8, Place::Src(0)) => true,
            (Form::FullDpp16 | Form::FullDpp8, _) if self.inst.op.info().encoding == Encoding::Vop3p => true,
            (Form::FullDpp16 | Form::FullDpp8, Place::Src(1)) => !self.target.supports(Features::DPP_SCALAR_SRC1),
            _ => false,
        }
    }

    fn check_register(&self, place: Place, first: Reg, len: u8, ty: Type) -> Result<(), Problem> {
        let (target, index, len) = (self.target, first.index(), u16::from(len));
        if first.file() != RegFile::Sgpr {
            let names_half = ty.data.bits() == 16 && !self.form.is_long() && target.supports(Features::TRUE16);
            let end = if names_half { 128 } else { 256 };
            require(usize::from(first.0) < Reg::COUNT && index + len <= end, Problem::Register(place))?;
            let is_aligned = len == 1 || index % 2 == 0 || !target.supports(Features::ALIGNED_VGPRS);
            return require(is_aligned || self.inst.op == Op::DsReadB96TrB6, Problem::Alignment(place));
        }
        let is_value = matches!(ty.class, Class::Any | Class::Scalar) && self.inst.op.info().encoding != Encoding::Sopk;
        let is_null_or_numbered = matches!(index, 0..=124);
        let is_allowed = match (self.inst.op, place) {
            (Op::SBarrierSignal | Op::SBarrierSignalIsfirst, _) => first == Reg::M0,
            (op, _) if op.waits_with_register() => first == Reg::NULL || target.generation < Generation::Rdna3,
            (op, Place::Def(0) | Place::Src(2)) if op.unit() == Unit::Smem => is_null_or_numbered,
            (Op::VReadfirstlaneB32 | Op::VReadlaneB32, Place::Def(0)) => first != Reg::M0,
            _ => true,
        };
        require(is_allowed, Problem::Class(place, "this register"))?;
        let exists = match index {
            0..102 => u32::from(index + len) <= target.addressable_sgprs,
            102..106 => index + len <= if target.generation == Generation::Cdna { (index | 1) + 1 } else { 106 },
            106..108 => index + len <= 108,
            108..124 => index + len <= 124 && len != 3,
            124 => return require(target.supports(Features::NULL_REGISTER), Problem::Register(place)),
            125 => len == 1,
            126..128 => index + len <= 128,
            235..=238 | 253 => return require(is_value && len <= 2, Problem::Register(place)),
            _ => false,
        };
        require(exists, Problem::Register(place))?;
        require(index % len.next_power_of_two().min(4) == 0, Problem::Alignment(place))
    }

    fn check_vector_alu(&self) -> Result<(), Problem> {
        let Checker { target, inst, form } = *self;
        if inst.mods.op_sel & !RESULT_HALF != 0 && !form.is_long() {
            for (i, src) in inst.srcs.iter().enumerate() {
                require(src.is_vector() || inst.mods.op_sel >> i & 1 == 0 || i == 3, Problem::Modifier("op_sel"))?;
            }
        }
        if let (Operand::Reg { .. }, true) = (inst.defs[1], inst.op.exchanges()) {
            require(inst.defs[1] == inst.srcs[0], Problem::NotTied(Place::Def(1), Place::Src(0)))?;
        }
        if inst.op.is(Flags::MATRIX) {
            return check_one_file(&[inst.defs[0], inst.srcs[2]]);
        }
        if inst.op.is(Flags::DOT) && form.is_long() && target.supports(Features::PLAIN_DOT_OPERANDS) {
            let halves = target.modifiers(inst.op, form).op_sel_hi;
            require(inst.mods.op_sel_hi & halves == halves, Problem::Modifier("op_sel_hi"))?;
        }
        let mut srcs = inst.srcs;
        if inst.op.is(Flags::READS_VCC) {
            srcs[3] = target.vcc();
        } else if inst.op.is(Flags::READS_M0) {
            srcs[3] = Operand::reg(Reg::M0, 1);
        } else if inst.op == Op::VWritelaneB32 && srcs[1] == Operand::reg(Reg::M0, 1) {
            // M0 selects the lane without using the bus.
            srcs[1] = Operand::None;
        }
        check_scalar_reads(srcs.iter(), target.constant_bus_limit(inst.op))
    }

    fn check_memory(&self) -> Result<(), Problem> {
        let Checker { target, inst, .. } = *self;
        let encoding = inst.op.info().encoding;
        check_one_file(&[inst.defs[0], inst.srcs[1], inst.srcs[2]])?;
        match (encoding, inst.defs[0], inst.srcs) {
            (Encoding::Scratch, _, [Operand::None, _, Operand::None, _]) => {
                require(target.supports(Features::SCRATCH_ST), Problem::Addresses)
            }
            (Encoding::Scratch, _, [Operand::None, ..] | [_, _, Operand::None, _]) => Ok(()),
            (Encoding::Scratch, ..) => require(target.supports(Features::SCRATCH_SVS), Problem::Addresses),
            (Encoding::Buffer, Operand::Reg { first, .. }, [_, Operand::Reg { first: data, .. }, ..]) => {
                require(first == data, Problem::NotTied(Place::Def(0), Place::Src(1)))
            }
            (Encoding::Smem, _, [_, offset, ..]) if inst.mods.control == 1 => {
                require(offset != Operand::None && inst.mods.imm == 0, Problem::Addresses)
            }
            _ => Ok(()),
        }
    }
}

/// One bit chooses between VGPRs and AGPRs for all of these operands.
fn check_one_file(operands: &[Operand]) -> Result<(), Problem> {
    let has =
        |file| operands.iter().any(|operand| matches!(operand, Operand::Reg { first, .. } if first.file() == file));
    require(!(has(RegFile::Agpr) && has(RegFile::Vgpr)), Problem::MixedFiles)
}
