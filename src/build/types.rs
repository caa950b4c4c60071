//! Types.

use std::fmt;

use wavelift_ir as ir;

use crate::mirror::mirror;

mirror! {
    /// Where a pointer points.
    AddressSpace for ir::AddrSpace {
        /// Any of global memory, LDS and scratch; 64 bits. LLVM's address space 0.
        Flat,
        /// The device's memory; 64 bits. LLVM's 1.
        Global,
        /// LDS, which a workgroup shares; 32 bits. LLVM's 3.
        Local,
        /// Global memory that does not change while the kernel runs; 64 bits. LLVM's 4.
        Constant,
        /// A work-item's scratch; 32 bits. LLVM's 5.
        Private,
        /// A buffer resource with a 32-bit offset. LLVM's 7.
        BufferFat,
        /// A buffer resource; 128 bits. LLVM's 8.
        BufferResource,
    }
}

/// The type of a value: an integer, a float, a pointer, or a vector of them. Integers have no sign; operations do.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Type(pub(crate) ir::Type);

impl Type {
    /// What an operation without a result gives.
    pub const VOID: Type = Type(ir::Type::VOID);
    /// A truth value.
    pub const I1: Type = Type::int(1);
    /// An 8-bit integer.
    pub const I8: Type = Type::int(8);
    /// A 16-bit integer.
    pub const I16: Type = Type::int(16);
    /// A 32-bit integer.
    pub const I32: Type = Type::int(32);
    /// A 64-bit integer.
    pub const I64: Type = Type::int(64);
    /// IEEE half precision.
    pub const F16: Type = Type(ir::Type::F16);
    /// The high half of an `F32`.
    pub const BF16: Type = Type(ir::Type::BF16);
    /// IEEE single precision.
    pub const F32: Type = Type(ir::Type::F32);
    /// IEEE double precision.
    pub const F64: Type = Type(ir::Type::F64);

    /// An integer of 1 to 128 bits.
    pub const fn int(bits: u8) -> Type {
        Type(ir::Type::int(bits as u32))
    }

    /// A pointer.
    pub const fn pointer(space: AddressSpace) -> Type {
        Type(ir::Type::ptr(space.inner()))
    }

    /// A vector of up to 1,024 elements like this type's. With one element it is the scalar.
    pub const fn vector(self, elements: u16) -> Type {
        Type(self.0.with_lanes(elements))
    }

    /// The type of a vector's elements, or a scalar itself.
    pub const fn element(self) -> Type {
        Type(self.0.element())
    }

    /// The elements of a vector, or 1.
    pub const fn elements(self) -> u16 {
        self.0.lanes
    }

    /// The bytes that a store writes.
    pub const fn bytes(self) -> u32 {
        self.0.bytes()
    }

    /// Whether it is an integer or a vector of them.
    pub const fn is_int(self) -> bool {
        self.0.is_int()
    }

    /// Whether it is a float or a vector of them.
    pub const fn is_float(self) -> bool {
        self.0.is_float()
    }
}

/// As in the text form: `i32`, `f16x2`, `p1`.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0)
    }
}

impl fmt::Debug for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0)
    }
}
