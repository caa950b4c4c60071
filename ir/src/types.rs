//! Types. There are no aggregates: a reader splits them into their members.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AddrSpace {
    Flat = 0,
    Global = 1,
    /// LDS.
    Local = 3,
    Constant = 4,
    /// Scratch.
    Private = 5,
    /// A buffer resource with a 32-bit offset.
    BufferFat = 7,
    BufferResource = 8,
}

impl AddrSpace {
    pub const fn pointer_bits(self) -> u32 {
        match self {
            AddrSpace::Flat | AddrSpace::Global | AddrSpace::Constant => 64,
            AddrSpace::Local | AddrSpace::Private => 32,
            AddrSpace::BufferFat => 160,
            AddrSpace::BufferResource => 128,
        }
    }

    /// The type of an offset from a pointer.
    pub const fn offset_type(self) -> Type {
        if self.pointer_bits() == 64 { Type::I64 } else { Type::I32 }
    }

    /// What a flat null pointer becomes when cast to this space. The constant `null` is 0 in every space.
    pub const fn null(self) -> u64 {
        if self.pointer_bits() == 32 { u32::MAX as u64 } else { 0 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    Void,
    /// 1 to 128 bits.
    Int(u8),
    F16,
    BF16,
    F32,
    F64,
    Ptr(AddrSpace),
}

/// A scalar, or a vector of two or more. Lane 0 of a vector has the lowest bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Type {
    pub scalar: Scalar,
    pub lanes: u16,
}

impl Type {
    pub const VOID: Type = Type::of(Scalar::Void);
    pub const I1: Type = Type::int(1);
    pub const I8: Type = Type::int(8);
    pub const I16: Type = Type::int(16);
    pub const I32: Type = Type::int(32);
    pub const I64: Type = Type::int(64);
    pub const I128: Type = Type::int(128);
    pub const F16: Type = Type::of(Scalar::F16);
    pub const BF16: Type = Type::of(Scalar::BF16);
    pub const F32: Type = Type::of(Scalar::F32);
    pub const F64: Type = Type::of(Scalar::F64);

    pub const fn of(scalar: Scalar) -> Type {
        Type { scalar, lanes: 1 }
    }

    pub const fn int(bits: u32) -> Type {
        Type::of(Scalar::Int(bits as u8))
    }

    pub const fn ptr(space: AddrSpace) -> Type {
        Type::of(Scalar::Ptr(space))
    }

    pub const fn with_lanes(self, lanes: u16) -> Type {
        Type { scalar: self.scalar, lanes }
    }

    pub const fn element(self) -> Type {
        Type::of(self.scalar)
    }

    pub const fn is_vector(self) -> bool {
        self.lanes > 1
    }

    /// Also true of a vector of integers.
    pub const fn is_int(self) -> bool {
        matches!(self.scalar, Scalar::Int(_))
    }

    /// Also true of a vector of floats.
    pub const fn is_float(self) -> bool {
        matches!(self.scalar, Scalar::F16 | Scalar::BF16 | Scalar::F32 | Scalar::F64)
    }

    pub const fn addr_space(self) -> Option<AddrSpace> {
        match self.scalar {
            Scalar::Ptr(space) => Some(space),
            _ => None,
        }
    }

    pub const fn element_bits(self) -> u32 {
        match self.scalar {
            Scalar::Void => 0,
            Scalar::Int(bits) => bits as u32,
            Scalar::F16 | Scalar::BF16 => 16,
            Scalar::F32 => 32,
            Scalar::F64 => 64,
            Scalar::Ptr(space) => space.pointer_bits(),
        }
    }

    pub const fn bits(self) -> u32 {
        self.element_bits() * self.lanes as u32
    }

    /// The bytes that a store writes.
    pub const fn bytes(self) -> u32 {
        self.bits().div_ceil(8)
    }

    /// All ones in the bits of one element.
    pub const fn element_mask(self) -> u128 {
        if self.element_bits() >= 128 { u128::MAX } else { (1 << self.element_bits()) - 1 }
    }

    /// The bits of a float's fraction.
    pub const fn fraction_bits(self) -> u32 {
        match self.scalar {
            Scalar::F16 => 10,
            Scalar::BF16 => 7,
            Scalar::F32 => 23,
            _ => 52,
        }
    }

    /// The bits of 1.0 in a float's element.
    pub const fn float_one(self) -> u128 {
        self.element_mask() >> 2 >> self.fraction_bits() << self.fraction_bits()
    }

    /// The bits of +infinity in a float's element.
    pub const fn infinity(self) -> u128 {
        self.element_mask() >> 1 >> self.fraction_bits() << self.fraction_bits()
    }

    /// Reads an element's bits as a signed number.
    pub const fn sign_extend(self, bits: u128) -> i128 {
        let unused = 128u32.saturating_sub(self.element_bits());
        (bits.unbounded_shl(unused) as i128).unbounded_shr(unused)
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.scalar {
            Scalar::Void => f.write_str("void"),
            Scalar::Int(bits) => write!(f, "i{bits}"),
            Scalar::F16 => f.write_str("f16"),
            Scalar::BF16 => f.write_str("bf16"),
            Scalar::F32 => f.write_str("f32"),
            Scalar::F64 => f.write_str("f64"),
            Scalar::Ptr(space) => write!(f, "p{}", space as u8),
        }?;
        if self.is_vector() { write!(f, "x{}", self.lanes) } else { Ok(()) }
    }
}
