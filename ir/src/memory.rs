//! What a memory access says of itself.

use bitflags::bitflags;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Ordering {
    #[default]
    NotAtomic,
    /// LLVM's `unordered` and `monotonic`.
    Relaxed,
    Acquire,
    Release,
    AcqRel,
    SeqCst,
}

impl Ordering {
    pub const fn acquires(self) -> bool {
        matches!(self, Ordering::Acquire | Ordering::AcqRel | Ordering::SeqCst)
    }

    pub const fn releases(self) -> bool {
        matches!(self, Ordering::Release | Ordering::AcqRel | Ordering::SeqCst)
    }
}

/// Who must see an atomic access in order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Scope {
    Thread,
    Wave,
    Workgroup,
    Agent,
    #[default]
    System,
}

bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct MemFlags: u16 {
        const VOLATILE = 1;
        const NONTEMPORAL = 1 << 1;
        /// Nothing writes the memory while the kernel runs.
        const INVARIANT = 1 << 2;
        /// Nothing in the kernel may have written the memory before this load.
        const NO_CLOBBER = 1 << 3;
        const NO_FINE_GRAINED = 1 << 4;
        const NO_REMOTE = 1 << 5;
        /// A float atomic may flush, or not, whatever the mode.
        const IGNORE_DENORMAL_MODE = 1 << 6;
        /// A flat address does not point into scratch.
        const NOT_PRIVATE = 1 << 7;
        /// The ordering covers LDS alone.
        const ORDERS_ONLY_LOCAL = 1 << 8;
        /// The ordering covers global memory alone.
        const ORDERS_ONLY_GLOBAL = 1 << 9;
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Memory {
    pub align_log2: u8,
    pub ordering: Ordering,
    pub scope: Scope,
    pub flags: MemFlags,
}

impl Memory {
    /// A plain access. `align` is a power of two.
    pub fn aligned(align: u64) -> Memory {
        Memory { align_log2: align.trailing_zeros() as u8, ..Memory::default() }
    }

    pub const fn align(self) -> u64 {
        1 << self.align_log2
    }

    /// The same access, `offset` bytes further on.
    pub fn at_offset(self, offset: u64) -> Memory {
        Memory { align_log2: self.align_log2.min(offset.trailing_zeros() as u8), ..self }
    }

    /// Neither atomic nor volatile.
    pub fn is_plain(self) -> bool {
        self.ordering == Ordering::NotAtomic && !self.flags.contains(MemFlags::VOLATILE)
    }
}

/// LLVM's `atomicrmw` operations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AtomicOp {
    Xchg,
    Add,
    Sub,
    And,
    Nand,
    Or,
    Xor,
    SMax,
    SMin,
    UMax,
    UMin,
    UIncWrap,
    UDecWrap,
    USubCond,
    USubSat,
    FAdd,
    FSub,
    FMax,
    FMin,
    FMaximum,
    FMinimum,
}

impl AtomicOp {
    pub const fn is_float(self) -> bool {
        self as u8 >= AtomicOp::FAdd as u8
    }
}
