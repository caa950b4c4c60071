//! The words in which rows are written.

use crate::op::Code;
use crate::{
    Atomic, Class, Condition, Data, Element, Encoding, Flags, Immediate, InstructionSet, Kind, Latency, Matrix,
    ModeNeed, Op, OpInfo, Part, Type, Unit,
};

/// The opcode is missing from a generation.
pub(super) const X: u16 = u16::MAX;
/// Added to the number of a load that is encoded as the ordinary one, with the `lds` bit set.
pub(crate) const LDS_BIT: u16 = 256;

// Sets of instruction sets, a bit for each.
pub(super) const GFX90A: u8 = 1 << InstructionSet::Gfx90a as u8;
pub(super) const GFX942: u8 = 1 << InstructionSet::Gfx942 as u8;
pub(super) const GFX950: u8 = 1 << InstructionSet::Gfx950 as u8;
pub(super) const RDNA2: u8 = 1 << InstructionSet::Gfx1030 as u8;
pub(super) const GFX1100: u8 = 1 << InstructionSet::Gfx1100 as u8;
pub(super) const RDNA3: u8 = GFX1100 | 1 << InstructionSet::Gfx1150 as u8;
pub(super) const RDNA4: u8 = 1 << InstructionSet::Gfx1200 as u8;
pub(super) const CDNA3: u8 = GFX942 | GFX950;
pub(super) const CDNA: u8 = GFX90A | CDNA3;
/// Those from before gfx1100 renamed many opcodes.
pub(super) const OLD: u8 = CDNA | RDNA2;
pub(super) const ALL: u8 = OLD | RDNA3 | RDNA4;

// The denormal and rounding fields of MODE. Those of f16 also govern f64.
pub(super) const D32: u8 = ModeNeed::DENORM_F32;
pub(super) const D16: u8 = ModeNeed::DENORM_F16_F64;
pub(super) const R32: u8 = ModeNeed::ROUND_F32;
pub(super) const R16: u8 = ModeNeed::ROUND_F16_F64;

macro_rules! types {
    ($($class:ident: $($name:ident $data:ident $dwords:literal),*;)*) => {
        $($(pub(super) const $name: Type = Type { data: Data::$data, dwords: $dwords, class: Class::$class };)*)*
    };
}

types! {
    Absent: NO U32 0;
    Any: I16 I16 1, U16 U16 1, I32 I32 1, U32 U32 1, I64 I64 2, U64 U64 2;
    Any: F16 F16 1, BF16 Bf16 1, F32 F32 1, F64 F64 2, PI16 PkI16 1, PF16 PkF16 1, PBF16 PkBf16 1, PF32 PkF32 2;
    Literal: K16 F16 1, K32 F32 1;
    Sgpr: MASK Mask 1, S1 U32 1, S2 U64 2, S3 U32 3, S4 U32 4, S8 U32 8, S16 U32 16;
    Vgpr: V1 U32 1, V2 U64 2, V3 U32 3, V4 U32 4, V8 U32 8, V16 U32 16, V32 U32 32;
    Agpr: A1 U32 1;
}

/// Narrows each type's class to what `encoding` can name in that place.
const fn operands<const N: usize>(types: &[Type], encoding: Encoding, are_results: bool) -> [Type; N] {
    let mut placed = [NO; N];
    let mut i = 0;
    while i < types.len() {
        placed[i] = types[i];
        placed[i].class = match (types[i].class, encoding.unit(), are_results) {
            (Class::Any, Unit::Salu, true) => Class::Sgpr,
            (Class::Any, Unit::Salu, false) => Class::Scalar,
            (Class::Any, _, true) => Class::Vgpr,
            (Class::Sgpr, Unit::Valu, false) if !matches!(types[i].data, Data::Mask) => Class::Scalar,
            (Class::Sgpr, Unit::Vmem, false) if i == 3 => Class::Scalar,
            (Class::Vgpr, Unit::Vmem | Unit::Lds, _) if are_results || i > 0 => Class::Vector,
            (class, ..) => class,
        };
        i += 1;
    }
    placed
}

pub(super) const fn row(
    mnemonic: &'static str,
    encoding: Encoding,
    numbers: &[u16],
    defs: &[Type],
    srcs: &[Type],
    latency: Latency,
) -> OpInfo {
    let unit = encoding.unit();
    let info = OpInfo {
        mnemonic,
        encoding,
        unit,
        latency,
        flags: if matches!(unit, Unit::Valu | Unit::Vmem | Unit::Lds) { Flags::READS_EXEC } else { Flags::empty() },
        defs: operands(defs, encoding, true),
        srcs: operands(srcs, encoding, false),
        kind: Kind::Other,
        immediate: Immediate::None,
        mode: 0,
        codes: [None; InstructionSet::COUNT],
        other_names: [(0, ""); 2],
        short_only: 0,
        dual: None,
        twin: None,
        passes: [0; 3],
    };
    match *numbers {
        [cdna, rdna2, rdna3, rdna4] => info
            .at(CDNA, encoding, cdna)
            .at(RDNA2, encoding, rdna2)
            .at(RDNA3, encoding, rdna3)
            .at(RDNA4, encoding, rdna4),
        _ => info,
    }
}

impl OpInfo {
    pub(super) const fn flag(mut self, flag: Flags) -> Self {
        self.flags = match flag {
            Flags::IGNORES_EXEC => self.flags.difference(Flags::READS_EXEC).union(flag),
            _ => self.flags.union(flag),
        };
        self
    }

    /// In `sets` it has another encoding or number.
    pub(super) const fn at(mut self, mut sets: u8, encoding: Encoding, number: u16) -> Self {
        while sets != 0 {
            self.codes[sets.trailing_zeros() as usize] =
                if number == X { None } else { Some(Code { encoding, number }) };
            sets &= sets - 1;
        }
        self
    }

    /// `sets` lack it, though the rest of their generation has it.
    pub(super) const fn not(self, sets: u8) -> Self {
        self.at(sets, Encoding::Pseudo, X)
    }

    pub(super) const fn named(mut self, sets: u8, mnemonic: &'static str) -> Self {
        self.other_names[(self.other_names[0].0 != 0) as usize] = (sets, mnemonic);
        self
    }

    /// In `sets` it has no VOP3 form.
    pub(super) const fn short_only(self, sets: u8) -> Self {
        OpInfo { short_only: sets, ..self }
    }

    /// Its number in a VOPD pair.
    pub(super) const fn dual(self, number: u8) -> Self {
        OpInfo { dual: Some(number), ..self }
    }

    /// `op` gives the same result from the first two sources swapped.
    pub(super) const fn twin(self, op: Op) -> Self {
        OpInfo { twin: Some(op), ..self }
    }

    pub(super) const fn mode(self, fields: u8) -> Self {
        OpInfo { mode: fields, ..self }
    }

    pub(super) const fn immediate(self, immediate: Immediate) -> Self {
        OpInfo { immediate, ..self }
    }

    /// A vector ALU opcode from one scalar to another.
    pub(super) const fn scalar(mut self) -> Self {
        (self.defs[0].class, self.srcs[0].class) = (Class::Sgpr, Class::Scalar);
        self.flag(Flags::IGNORES_EXEC)
    }

    pub(super) const fn compare(self, condition: Condition) -> Self {
        OpInfo { kind: Kind::Compare(condition, self.srcs[0].data), ..self }
    }

    pub(super) const fn load(self, bytes: u8, part: Part) -> Self {
        OpInfo { kind: Kind::Load { bytes, part }, ..self.flag(Flags::LOAD) }
    }

    pub(super) const fn load_to_lds(self, bytes: u8, part: Part) -> Self {
        OpInfo {
            kind: Kind::LoadToLds { bytes, part },
            ..self.flag(Flags::LOAD).flag(Flags::STORE).flag(Flags::READS_M0)
        }
    }

    pub(super) const fn store(self, bytes: u8, part: Part) -> Self {
        OpInfo { kind: Kind::Store { bytes, part }, ..self.flag(Flags::STORE) }
    }

    pub(super) const fn atomic(self, atomic: Atomic, data: Data) -> Self {
        OpInfo { kind: Kind::Atomic(atomic, data), ..self.flag(Flags::LOAD).flag(Flags::STORE).flag(Flags::ATOMIC) }
    }

    pub(super) const fn matrix(mut self, size: u8, k: u8, blocks: u8, [a, b, result]: [Element; 3]) -> Self {
        self.kind = Kind::Matrix(Matrix { size, k, blocks, a, b, result });
        (self.defs[0].class, self.srcs[0].class, self.srcs[1].class) = (Class::Vector, Class::Vector, Class::Vector);
        self.srcs[2].class = Class::Accumulator;
        self.srcs[2].data = match result {
            Element::F64 => Data::F64,
            Element::F32 => Data::F32,
            Element::F16 => Data::PkF16,
            _ => Data::I32,
        };
        self.flag(Flags::MATRIX).flag(Flags::CROSS_LANE)
    }

    /// The passes of an MFMA on gfx90a, gfx942 and gfx950.
    pub(super) const fn passes(self, passes: [u8; 3]) -> Self {
        OpInfo { passes, ..self }
    }
}
