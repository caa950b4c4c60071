//! What the opcode table says of an opcode, everywhere and on one target.

use bitflags::bitflags;

use crate::table::TABLE;
use crate::{Class, Data, Element, Errata, Features, Form, Generation, InstructionSet, Kind, Op, Space, Target, Type};

/// An instruction format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Encoding {
    Sop1,
    Sop2,
    Sopc,
    Sopk,
    Sopp,
    Smem,
    Vop1,
    Vop2,
    Vopc,
    Vop3,
    Vop3p,
    Ds,
    Flat,
    Global,
    Scratch,
    Buffer,
    Pseudo,
}

/// The part of the processor that runs an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unit {
    /// Branches and waits included.
    Salu,
    Smem,
    /// Matrix instructions included.
    Valu,
    /// Flat, global, scratch and buffer accesses.
    Vmem,
    Lds,
    Pseudo,
}

impl Encoding {
    pub const fn unit(self) -> Unit {
        match self {
            Self::Sop1 | Self::Sop2 | Self::Sopc | Self::Sopk | Self::Sopp => Unit::Salu,
            Self::Smem => Unit::Smem,
            Self::Vop1 | Self::Vop2 | Self::Vopc | Self::Vop3 | Self::Vop3p => Unit::Valu,
            Self::Ds => Unit::Lds,
            Self::Flat | Self::Global | Self::Scratch | Self::Buffer => Unit::Vmem,
            Self::Pseudo => Unit::Pseudo,
        }
    }

    /// Whether it is a 32-bit vector ALU format.
    pub const fn is_short(self) -> bool {
        matches!(self, Self::Vop1 | Self::Vop2 | Self::Vopc)
    }
}

/// Opcodes that take equally long on any one target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Latency {
    Salu,
    /// Scalar floating point.
    Sfpu,
    Branch,
    Barrier,
    Smem,
    Lds,
    Vmem,
    Valu,
    Valu64,
    Convert,
    IntMul,
    /// Other work at a quarter of the rate.
    Quarter,
    Double,
    Trans,
    TransDouble,
    /// A transcendental from one SGPR to another.
    ScalarTrans,
    /// An MFMA, which takes its number of passes.
    Matrix,
}

impl Latency {
    /// The figures of LLVM's scheduling models. Those of CDNA count issue slots of four clocks.
    const fn cycles(self, generation: Generation) -> u32 {
        let by_generation = match self {
            Latency::Salu => [1, 2, 2, 2],
            Latency::Sfpu => [1, 4, 4, 4],
            Latency::Branch => [8, 32, 32, 32],
            Latency::Barrier => [500, 2000, 2000, 2000],
            Latency::Smem | Latency::Lds => [5, 20, 20, 20],
            Latency::Vmem => [80, 320, 320, 320],
            Latency::Valu | Latency::Matrix => [1, 5, 5, 5],
            Latency::Valu64 => [1, 6, 6, 6],
            Latency::Convert => [4, 5, 5, 5],
            Latency::IntMul => [1, 8, 8, 8],
            Latency::Quarter => [4, 8, 8, 8],
            Latency::Double => [1, 22, 38, 38],
            Latency::Trans => [4, 10, 10, 10],
            Latency::TransDouble => [4, 24, 40, 40],
            Latency::ScalarTrans => [4, 7, 7, 7],
        };
        by_generation[generation as usize]
    }
}

/// What `mods.imm` means to an ALU opcode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Immediate {
    None,
    /// From -32768 to 32767.
    Signed,
    /// From 0 to 65535, or as far as its field goes. The truth table of `v_bitop3` is one.
    Unsigned,
    /// A signed distance in words, from the next instruction.
    Branch,
    /// A packed [`crate::HardwareRegister`].
    HardwareRegister,
}

bitflags! {
    /// What an opcode does beyond reading its sources and writing its results.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Flags: u32 {
        const READS_SCC = 1;
        const WRITES_SCC = 1 << 1;
        /// Only where VCC is no operand.
        const READS_VCC = 1 << 2;
        const WRITES_VCC = 1 << 3;
        /// Every vector instruction that obeys exec has it.
        const READS_EXEC = 1 << 4;
        const WRITES_EXEC = 1 << 5;
        const READS_M0 = 1 << 6;
        const WRITES_M0 = 1 << 7;
        /// Reads memory. Atomics and loads to LDS have both this and `STORE`.
        const LOAD = 1 << 8;
        const STORE = 1 << 9;
        const ATOMIC = 1 << 10;
        /// An LDS access with two offsets.
        const PAIRED = 1 << 11;
        /// Changes the program counter, or ends the wave.
        const BRANCH = 1 << 12;
        /// Must be neither dropped nor moved, for a reason that no other flag gives.
        const SIDE_EFFECTS = 1 << 13;
        /// The first two sources may be exchanged; see also [`Op::swapped`].
        const COMMUTES = 1 << 14;
        const TRANSCENDENTAL = 1 << 15;
        const MATRIX = 1 << 16;
        const DOT = 1 << 17;
        /// Accumulates into its result, or keeps part of it: see [`crate::Inst::old`].
        const READS_OLD = 1 << 18;
        /// The result must not overlap a source, except that a matrix result may be exactly its C.
        const EARLY_CLOBBER = 1 << 19;
        /// A vector ALU opcode that acts whatever exec holds.
        const IGNORES_EXEC = 1 << 20;
        /// One lane's result depends on other lanes.
        const CROSS_LANE = 1 << 21;
        /// An integer opcode whose result saturates if `clamp` is set.
        const SATURATES = 1 << 22;
    }
}

/// An opcode's format and number in one instruction set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Code {
    pub encoding: Encoding,
    pub number: u16,
}

/// A row of the opcode table. [`Target`] has methods for whatever differs between targets.
#[derive(Clone, Copy, Debug)]
pub struct OpInfo {
    /// On gfx1100, or else where the opcode has its name from.
    pub mnemonic: &'static str,
    /// On the same target as `mnemonic`. Only vector ALU opcodes have different ones elsewhere.
    pub encoding: Encoding,
    pub unit: Unit,
    pub latency: Latency,
    pub flags: Flags,
    /// Masks and WMMA operands are as wide as in wave32 on gfx1100.
    pub defs: [Type; 2],
    pub srcs: [Type; 4],
    pub kind: Kind,
    pub immediate: Immediate,
    pub(crate) mode: u8,
    pub(crate) codes: [Option<Code>; InstructionSet::COUNT],
    pub(crate) other_names: [(u8, &'static str); 2],
    pub(crate) short_only: u8,
    pub(crate) dual: Option<u8>,
    pub(crate) twin: Option<Op>,
    pub(crate) passes: [u8; 3],
}

impl OpInfo {
    pub(crate) const fn space(&self) -> Option<Space> {
        match self.encoding {
            _ if !self.flags.intersects(Flags::LOAD.union(Flags::STORE)) => None,
            Encoding::Smem if self.srcs[0].dwords == 4 => Some(Space::ScalarBuffer),
            Encoding::Smem => Some(Space::Scalar),
            Encoding::Ds => Some(Space::Lds),
            Encoding::Flat => Some(Space::Flat),
            Encoding::Global => Some(Space::Global),
            Encoding::Scratch => Some(Space::Scratch),
            Encoding::Buffer => Some(Space::Buffer),
            _ => None,
        }
    }
}

impl Op {
    #[inline]
    pub fn info(self) -> &'static OpInfo {
        &TABLE[self as usize]
    }

    #[inline]
    pub fn flags(self) -> Flags {
        self.info().flags
    }

    /// Whether it has any of `flags`.
    #[inline]
    pub fn is(self, flags: Flags) -> bool {
        self.info().flags.intersects(flags)
    }

    #[inline]
    pub fn unit(self) -> Unit {
        self.info().unit
    }

    #[inline]
    pub fn kind(self) -> Kind {
        self.info().kind
    }

    /// The memory that it loads from or stores to.
    #[inline]
    pub fn space(self) -> Option<Space> {
        self.info().space()
    }

    #[inline]
    pub fn is_pseudo(self) -> bool {
        self.unit() == Unit::Pseudo
    }
}

impl Target {
    #[inline]
    pub(crate) fn code(&self, op: Op) -> Option<Code> {
        op.info().codes[self.instruction_set as usize]
    }

    /// Whether it can run `op`. No target has a pseudo instruction.
    #[inline]
    pub fn has(&self, op: Op) -> bool {
        self.code(op).is_some()
    }

    /// The shortest format of `op` here.
    #[inline]
    pub fn encoding(&self, op: Op) -> Option<Encoding> {
        self.code(op).map(|code| code.encoding)
    }

    pub fn mnemonic(&self, op: Op) -> &'static str {
        let info = op.info();
        let other = info.other_names.iter().find(|(sets, _)| sets >> self.instruction_set as u8 & 1 == 1);
        other.map_or(info.mnemonic, |(_, name)| name)
    }

    /// Whether `op` has a VOP3 or VOP3P encoding here.
    #[inline]
    pub fn has_vop3(&self, op: Op) -> bool {
        op.unit() == Unit::Valu && self.has(op) && op.info().short_only >> self.instruction_set as u8 & 1 == 0
    }

    /// Whether `op` can be encoded in `form` here, given the right operands.
    pub fn has_form(&self, op: Op, form: Form) -> bool {
        let Some(Code { encoding, .. }) = self.code(op) else { return false };
        let info = op.info();
        let dual = info.dual.filter(|_| self.supports(Features::VOPD) && self.wave_size == 32);
        match form {
            Form::Full => true,
            Form::Short => encoding.is_short(),
            Form::DualX => dual.is_some_and(|number| number < 16),
            Form::DualY => dual.is_some(),
            Form::Dpp16 => encoding.is_short() && self.has_dpp(op),
            Form::Dpp8 => encoding.is_short() && self.has_dpp(op) && self.supports(Features::DPP8),
            Form::FullDpp16 | Form::FullDpp8 => {
                self.supports(Features::VOP3_DPP) && self.has_vop3(op) && self.has_dpp(op)
            }
            Form::Sdwa => encoding.is_short() && self.supports(Features::SDWA) && self.has_sdwa(op),
        }
    }

    /// Whether every operand is a plain value of one lane, no wider than `dwords`.
    fn is_lanewise(op: Op, dwords: u8) -> bool {
        let info = op.info();
        let is_plain =
            |ty: &Type| ty.dwords <= dwords && !matches!(ty.class, Class::Literal | Class::Agpr | Class::Scalar);
        info.srcs[0].is_present()
            && !op.is(Flags::CROSS_LANE | Flags::READS_VCC | Flags::READS_M0)
            && info.defs[1].class != Class::Vgpr
            && info.defs.iter().chain(&info.srcs).all(is_plain)
    }

    fn has_dpp(&self, op: Op) -> bool {
        let info = op.info();
        let is_cdna = self.generation == Generation::Cdna;
        match info.encoding {
            Encoding::Vopc => self.supports(Features::VOP3_DPP) && Self::is_lanewise(op, 1),
            _ if op == Op::VPkFmacF16 => self.generation < Generation::Rdna3,
            Encoding::Vop3p => info.defs[0].data == Data::F32 && !op.is(Flags::MATRIX) || op.is_mixed_precision(),
            _ => {
                Self::is_lanewise(op, if is_cdna { 2 } else { 1 })
                    && info.latency != Latency::IntMul
                    && !matches!(op, Op::VDivScaleF32 | Op::VDivFixupF32 | Op::VFmaDx9ZeroF32 | Op::VFmacDx9ZeroF32)
            }
        }
    }

    fn has_sdwa(&self, op: Op) -> bool {
        matches!(op, Op::VCvtPkF32Fp8 | Op::VCvtPkF32Bf8)
            || Self::is_lanewise(op, 1) && !op.is(Flags::READS_OLD) && op != Op::VCvtPkRtzF16F32
    }

    /// The type of `defs[index]`, as wide as it is here.
    #[inline]
    pub fn def_type(&self, op: Op, index: usize) -> Type {
        let info = op.info();
        let ty = info.defs[index];
        match (ty.data, info.kind) {
            (Data::Mask, _) if op.is(Flags::WRITES_EXEC) && !self.supports(Features::CMPX_WRITES_MASK) => {
                Type { dwords: 0, class: Class::Absent, ..ty }
            }
            (Data::Mask, _) => Type { dwords: self.mask_dwords(), ..ty },
            (_, Kind::Matrix(matrix)) if self.generation != Generation::Cdna => {
                let packs =
                    self.generation == Generation::Rdna4 && matches!(matrix.result, Element::F16 | Element::Bf16);
                Type { dwords: (ty.dwords >> u8::from(packs)) / self.mask_dwords(), ..ty }
            }
            _ if op.is(Flags::CROSS_LANE) && info.encoding == Encoding::Global => {
                Type { dwords: ty.dwords / self.mask_dwords(), ..ty }
            }
            _ => ty,
        }
    }

    /// The type of `srcs[index]`, as wide as it is here.
    #[inline]
    pub fn src_type(&self, op: Op, index: usize) -> Type {
        let ty = op.info().srcs[index];
        match ty.class {
            Class::Sgpr if ty.data == Data::Mask => Type { dwords: self.mask_dwords(), ..ty },
            Class::Accumulator => Type { dwords: self.def_type(op, 0).dwords, ..ty },
            // RDNA 3 keeps a copy of A and B in every 16 lanes; RDNA 4 spreads them over the wave.
            Class::Vector if self.generation == Generation::Rdna4 && op.is(Flags::MATRIX) => {
                Type { dwords: (ty.dwords / 2 / self.mask_dwords()).max(1), ..ty }
            }
            _ => ty,
        }
    }

    /// The fields of MODE that `op` reads, as bits of a [`crate::ModeNeed`].
    #[inline]
    pub fn mode_fields(&self, op: Op) -> u8 {
        if op.is(Flags::DOT) { op.info().mode & self.dot_mode_fields } else { op.info().mode }
    }

    /// Cycles from issue until the result can be read.
    #[inline]
    pub fn latency(&self, op: Op) -> u32 {
        self.matrix_passes(op).unwrap_or(op.info().latency.cycles(self.generation))
    }

    /// How many issue slots an MFMA keeps the matrix unit busy; for selectable formats, with 8-bit floats.
    #[inline]
    pub fn matrix_passes(&self, op: Op) -> Option<u32> {
        op.info().passes.get(self.instruction_set as usize).map(|&passes| u32::from(passes)).filter(|&n| n > 0)
    }

    /// Distinct SGPRs and literals that `op` may read. VCC counts, even where it is implicit.
    #[inline]
    pub fn constant_bus_limit(&self, op: Op) -> u32 {
        if op.is_wide_shift() { 1 } else { self.constant_bus }
    }

    /// Whether the result of `op` must not overlap its sources here; see [`Flags::EARLY_CLOBBER`].
    #[inline]
    pub fn is_early_clobber(&self, op: Op) -> bool {
        op.is(Flags::EARLY_CLOBBER)
            || matches!(op, Op::VMadU64U32 | Op::VMadI64I32) && self.has_erratum(Errata::MAD64_OVERLAP)
    }
}
