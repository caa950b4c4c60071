//! What an opcode accepts in each operand's place.

/// How an operand's bits are read. Plain bits count as unsigned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Data {
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F16,
    Bf16,
    F32,
    F64,
    PkI16,
    PkF16,
    PkBf16,
    PkF32,
    /// A bit for each lane.
    Mask,
}

impl Data {
    pub(crate) const COUNT: usize = Data::Mask as usize + 1;

    pub const fn is_float(self) -> bool {
        matches!(self, Data::F16 | Data::Bf16 | Data::F32 | Data::F64 | Data::PkF16 | Data::PkBf16 | Data::PkF32)
    }

    pub const fn is_signed(self) -> bool {
        matches!(self, Data::I16 | Data::I32 | Data::I64)
    }

    pub const fn is_packed(self) -> bool {
        matches!(self, Data::PkI16 | Data::PkF16 | Data::PkBf16 | Data::PkF32)
    }

    /// The size of the whole value; for a mask, that of the widest wave.
    pub const fn bits(self) -> u32 {
        match self {
            Data::I16 | Data::U16 | Data::F16 | Data::Bf16 => 16,
            Data::I32 | Data::U32 | Data::F32 | Data::PkI16 | Data::PkF16 | Data::PkBf16 => 32,
            Data::I64 | Data::U64 | Data::F64 | Data::PkF32 | Data::Mask => 64,
        }
    }
}

/// What may stand in an operand's place. The short vector encodings also need a VGPR as their second source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Class {
    /// The opcode has no such operand.
    Absent,
    /// VGPRs, SGPRs or a constant.
    Any,
    Vgpr,
    Agpr,
    /// VGPRs, or AGPRs where the target has them.
    Vector,
    /// As `Vector`, or an inline constant: the C of a matrix multiplication.
    Accumulator,
    Sgpr,
    /// SGPRs or a constant.
    Scalar,
    /// Always a literal.
    Literal,
}

/// An operand's place in an opcode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Type {
    pub data: Data,
    /// How many registers it takes. A global address takes one rather than two beside a scalar address, and a buffer
    /// address one for each of `OFFEN` and `IDXEN`.
    pub dwords: u8,
    pub class: Class,
}

impl Type {
    pub const fn is_present(self) -> bool {
        !matches!(self.class, Class::Absent)
    }
}
