//! Where each format keeps its fields.

use crate::{Encoding, Features, Generation, Reg, Target};

/// A range of bits in an instruction. An empty one stands for a field that a generation lacks.
#[derive(Clone, Copy)]
pub(super) struct Field {
    low: u8,
    len: u8,
}

/// Bits `high` down to `low`, as the manuals write them.
const fn bits(high: u8, low: u8) -> Field {
    Field { low, len: high + 1 - low }
}

const fn bit(at: u8) -> Field {
    bits(at, at)
}

const NONE: Field = Field { low: 0, len: 0 };

impl Field {
    pub const fn exists(self) -> bool {
        self.len != 0
    }

    pub const fn mask(self) -> u32 {
        ((1u64 << self.len) - 1) as u32
    }

    pub const fn get(self, word: u128) -> u32 {
        (word >> self.low) as u32 & self.mask()
    }

    pub const fn get_signed(self, word: u128) -> i32 {
        (self.get(word) << (32 - self.len)) as i32 >> (32 - self.len)
    }

    /// `value` in this field's place, if it fits.
    #[inline]
    pub const fn place(self, value: u32) -> Option<u128> {
        if value > self.mask() { None } else { Some((value as u128) << self.low) }
    }
}

/// Source codes that stand for a further word.
pub(super) const LITERAL: u32 = 255;
pub(super) const DPP16: u32 = 250;
pub(super) const SDWA: u32 = 249;
/// Plus one to fetch inactive lanes.
pub(super) const DPP8: u32 = 233;
/// A scalar address that is absent, where there is no `null`.
pub(super) const OFF: u32 = 0x7f;

/// Turns a register's number into its code in an instruction, or back: before gfx1100, M0 and `null` trade places.
pub(super) const fn swap_m0_and_null(target: &Target, number: u16) -> u16 {
    let is_old = matches!(target.generation, Generation::Cdna | Generation::Rdna2);
    if is_old && number & !1 == Reg::NULL.0 { number ^ 1 } else { number }
}

pub(super) const fn null_code(target: &Target) -> u32 {
    if target.supports(Features::NULL_REGISTER) { swap_m0_and_null(target, Reg::NULL.0) as u32 } else { OFF }
}

pub(super) mod sop {
    use super::*;
    pub const SRCS: [Field; 2] = [bits(7, 0), bits(15, 8)];
    pub const DST: Field = bits(22, 16);
    pub const IMM: Field = bits(15, 0);

    /// The fixed bits and the opcode field.
    pub const fn head(encoding: Encoding) -> (u32, Field) {
        match encoding {
            Encoding::Sop1 => (0xbe80_0000, bits(15, 8)),
            Encoding::Sopc => (0xbf00_0000, bits(22, 16)),
            Encoding::Sopp => (0xbf80_0000, bits(22, 16)),
            Encoding::Sopk => (0xb000_0000, bits(27, 23)),
            _ => (0x8000_0000, bits(29, 23)),
        }
    }
}

/// VOP1, VOP2 and VOPC.
pub(super) mod vop {
    use super::*;
    pub const SRCS: [Field; 2] = [bits(8, 0), bits(16, 9)];
    pub const DST: Field = bits(24, 17);
    /// In a VGPR's number, where a 16-bit operand can name the high half.
    pub const HIGH_HALF: u32 = 0x80;

    /// The fixed bits and the opcode field.
    pub const fn head(encoding: Encoding) -> (u32, Field) {
        match encoding {
            Encoding::Vop1 => (0x7e00_0000, bits(16, 9)),
            Encoding::Vopc => (0x7c00_0000, bits(24, 17)),
            _ => (0, bits(30, 25)),
        }
    }
}

pub(super) mod vop3 {
    use super::*;
    pub const DST: Field = bits(7, 0);
    pub const ABS: Field = bits(10, 8);
    pub const OP_SEL: Field = bits(14, 11);
    /// In place of `ABS` and `OP_SEL`.
    pub const CARRY: Field = bits(14, 8);
    pub const CLAMP: Field = bit(15);
    pub const OP: Field = bits(25, 16);
    pub const SRCS: [Field; 3] = [bits(40, 32), bits(49, 41), bits(58, 50)];
    pub const OMOD: Field = bits(60, 59);
    pub const NEG: Field = bits(63, 61);

    pub const PACKED_OP: Field = bits(22, 16);
    pub const PACKED_OP_SEL: Field = bits(13, 11);
    /// For the first two sources, and for the third.
    pub const OP_SEL_HI: [Field; 2] = [bits(60, 59), bit(14)];

    /// `cbsz` with `abid`, and `blgp`.
    pub const MFMA_CONTROL: [Field; 2] = [bits(14, 8), bits(63, 61)];
    /// Whether A, B, and C with the result, are in AGPRs.
    pub const MFMA_AGPRS: [Field; 3] = [bit(59), bit(60), bit(15)];

    pub const fn head(generation: Generation, is_packed: bool) -> u32 {
        match (generation, is_packed) {
            (Generation::Cdna, false) => 0xd000_0000,
            (Generation::Cdna, true) => 0xd380_0000,
            (_, false) => 0xd400_0000,
            (_, true) => 0xcc00_0000,
        }
    }

    /// What the VOP3 form adds to the number of an opcode of `encoding`.
    pub const fn base(generation: Generation, encoding: Encoding) -> u16 {
        match (encoding, generation) {
            (Encoding::Vop2, _) => 0x100,
            (Encoding::Vop1, Generation::Cdna) => 0x140,
            (Encoding::Vop1, _) => 0x180,
            _ => 0,
        }
    }
}

pub(super) mod vopd {
    use super::*;
    pub const HEAD: u32 = 0xc800_0000;
    pub const OPS: [Field; 2] = [bits(25, 22), bits(21, 17)];
    pub const SRCS: [[Field; 2]; 2] = [[bits(8, 0), bits(16, 9)], [bits(40, 32), bits(48, 41)]];
    /// The second lacks its low bit, which is the opposite of the first's.
    pub const DSTS: [Field; 2] = [bits(63, 56), bits(55, 49)];
}

/// The last word of an instruction with DPP or SDWA.
pub(super) mod extension {
    use super::*;
    pub const SRC0: Field = bits(7, 0);
    pub const DPP16_CONTROL: u32 = 0xff0d_ff00;
    pub const DPP_NEG: [Field; 2] = [bit(20), bit(22)];
    pub const DPP_ABS: [Field; 2] = [bit(21), bit(23)];

    pub const DST_SELECT: Field = bits(10, 8);
    pub const UNUSED: Field = bits(12, 11);
    pub const CLAMP: Field = bit(13);
    pub const OMOD: Field = bits(15, 14);
    /// A comparison has these two in place of the four above.
    pub const MASK: Field = bits(14, 8);
    pub const HAS_MASK: Field = bit(15);
    pub const SELECT: [Field; 2] = [bits(18, 16), bits(26, 24)];
    pub const SIGN_EXTEND: [Field; 2] = [bit(19), bit(27)];
    pub const NEG: [Field; 2] = [bit(20), bit(28)];
    pub const ABS: [Field; 2] = [bit(21), bit(29)];
    pub const IS_SCALAR: [Field; 2] = [bit(23), bit(31)];
}

/// A memory format in one generation.
pub(super) struct Memory {
    pub head: u32,
    pub words: u32,
    pub op: Field,
    /// Tells flat, scratch and global apart, as 0, 1 and 2.
    pub segment: Field,
    pub offset: Field,
    /// A buffer's is its data field.
    pub dst: Field,
    pub srcs: [Field; 4],
    /// How many low bits each source's field leaves out.
    pub shifts: [u8; 4],
    /// The place of each bit of [`crate::Cache`].
    pub cache: [Field; 10],
    pub agprs: Field,
    pub to_lds: Field,
    pub has_vector_address: Field,
    /// On CDNA, whether a scalar access has an immediate offset, and whether it has a register as well.
    pub has_offsets: [Field; 2],
    /// Asks for something that no opcode here covers: GDS, or a status result.
    pub unsupported: Field,
    /// Must be 1.
    pub format: Field,
}

const fn cache(glc: Field, slc: Field, dlc: Field, sc1: Field) -> [Field; 10] {
    [glc, slc, dlc, NONE, sc1, NONE, NONE, NONE, NONE, NONE]
}

const fn scoped(scope: u8, third_hint: Field) -> [Field; 10] {
    [bit(scope + 2), bit(scope + 3), third_hint, NONE, NONE, bit(scope), bit(scope + 1), NONE, NONE, NONE]
}

const fn indexed(mut cache: [Field; 10], offen: u8) -> [Field; 10] {
    (cache[8], cache[9]) = (bit(offen), bit(offen + 1));
    cache
}

const PLAIN: Memory = Memory {
    head: 0,
    words: 2,
    op: bits(25, 18),
    segment: NONE,
    offset: NONE,
    dst: bits(63, 56),
    srcs: [NONE; 4],
    shifts: [0; 4],
    cache: [NONE; 10],
    agprs: NONE,
    to_lds: NONE,
    has_vector_address: NONE,
    has_offsets: [NONE; 2],
    unsupported: NONE,
    format: NONE,
};

const SMEM: Memory = Memory {
    head: 0xf400_0000,
    offset: bits(52, 32),
    dst: bits(12, 6),
    srcs: [bits(5, 0), bits(63, 57), bits(12, 6), NONE],
    shifts: [1, 0, 0, 0],
    ..PLAIN
};

static SMEMS: [Memory; 4] = [
    Memory { head: 0xc000_0000, cache: cache(bit(16), NONE, NONE, NONE), has_offsets: [bit(17), bit(14)], ..SMEM },
    Memory { cache: cache(bit(16), NONE, bit(14), NONE), ..SMEM },
    Memory { cache: cache(bit(14), NONE, bit(13), NONE), ..SMEM },
    Memory { op: bits(18, 13), offset: bits(55, 32), cache: scoped(21, NONE), ..SMEM },
];

const DS: Memory = Memory {
    head: 0xd800_0000,
    offset: bits(15, 0),
    srcs: [bits(39, 32), bits(47, 40), bits(55, 48), NONE],
    unsupported: bit(17),
    ..PLAIN
};

static DSS: [Memory; 4] = [Memory { op: bits(24, 17), agprs: bit(25), unsupported: bit(16), ..DS }, DS, DS, DS];

const FLAT: Memory = Memory {
    head: 0xdc00_0000,
    op: bits(24, 18),
    segment: bits(15, 14),
    offset: bits(12, 0),
    srcs: [bits(39, 32), bits(47, 40), bits(54, 48), NONE],
    ..PLAIN
};

static GFX90A_FLAT: Memory =
    Memory { cache: cache(bit(16), bit(17), NONE, bit(25)), agprs: bit(55), to_lds: bit(13), ..FLAT };

static FLATS: [Memory; 4] = [
    Memory { to_lds: NONE, has_vector_address: bit(13), ..GFX90A_FLAT },
    Memory { offset: bits(11, 0), cache: cache(bit(16), bit(17), bit(12), NONE), to_lds: bit(13), ..FLAT },
    Memory {
        segment: bits(17, 16),
        cache: cache(bit(14), bit(15), bit(13), NONE),
        has_vector_address: bit(55),
        ..FLAT
    },
    Memory {
        head: 0xec00_0000,
        words: 3,
        op: bits(21, 14),
        segment: bits(25, 24),
        offset: bits(95, 72),
        dst: bits(39, 32),
        srcs: [bits(71, 64), bits(62, 55), bits(6, 0), NONE],
        cache: scoped(50, bit(54)),
        has_vector_address: bit(49),
        ..PLAIN
    },
];

const BUFFER: Memory = Memory {
    head: 0xe000_0000,
    offset: bits(11, 0),
    dst: bits(47, 40),
    srcs: [bits(39, 32), bits(47, 40), bits(52, 48), bits(63, 56)],
    shifts: [0, 0, 2, 0],
    to_lds: bit(16),
    ..PLAIN
};

static BUFFERS: [Memory; 4] = [
    Memory { cache: indexed(cache(bit(14), bit(17), NONE, bit(15)), 12), agprs: bit(55), ..BUFFER },
    Memory { cache: indexed(cache(bit(14), bit(54), bit(15), NONE), 12), unsupported: bit(55), ..BUFFER },
    Memory { cache: indexed(cache(bit(14), bit(12), bit(13), NONE), 54), to_lds: NONE, unsupported: bit(53), ..BUFFER },
    Memory {
        head: 0xc400_0000,
        words: 3,
        op: bits(21, 14),
        offset: bits(95, 72),
        dst: bits(39, 32),
        srcs: [bits(71, 64), bits(39, 32), bits(49, 41), bits(6, 0)],
        cache: indexed(scoped(50, bit(54)), 62),
        unsupported: bit(22),
        format: bits(61, 55),
        ..PLAIN
    },
];

/// The formats that share one layout, in the order of [`Memory::segment`].
pub(super) const SEGMENTS: [Encoding; 3] = [Encoding::Flat, Encoding::Scratch, Encoding::Global];

pub(super) fn memory(target: &Target, encoding: Encoding) -> &'static Memory {
    let by_generation = match encoding {
        Encoding::Smem => &SMEMS,
        Encoding::Ds => &DSS,
        Encoding::Buffer => &BUFFERS,
        _ if target.generation == Generation::Cdna && !target.supports(Features::SCRATCH_SVS) => return &GFX90A_FLAT,
        _ => &FLATS,
    };
    &by_generation[target.generation as usize]
}
