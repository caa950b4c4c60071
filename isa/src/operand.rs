//! Registers and the other things that an instruction can name.

/// Which kind of register holds a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RegFile {
    Sgpr,
    Vgpr,
    Agpr,
}

/// A physical 32-bit register, numbered as gfx1100 numbers source operands, with the AGPRs after the VGPRs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Reg(pub u16);

impl Reg {
    /// Only on CDNA, where SGPRs end at `s101`.
    pub const FLAT_SCRATCH: Reg = Reg(102);
    pub const VCC: Reg = Reg(106);
    pub const NULL: Reg = Reg(124);
    pub const M0: Reg = Reg(125);
    pub const EXEC: Reg = Reg(126);
    pub const SHARED_BASE: Reg = Reg(235);
    pub const SHARED_LIMIT: Reg = Reg(236);
    pub const PRIVATE_BASE: Reg = Reg(237);
    pub const PRIVATE_LIMIT: Reg = Reg(238);
    pub const SCC: Reg = Reg(253);
    /// One more than the highest register number.
    pub const COUNT: usize = 768;

    pub const fn sgpr(index: u16) -> Reg {
        Reg(index)
    }

    pub const fn ttmp(index: u16) -> Reg {
        Reg(108 + index)
    }

    pub const fn vgpr(index: u16) -> Reg {
        Reg(256 + index)
    }

    pub const fn agpr(index: u16) -> Reg {
        Reg(512 + index)
    }

    /// Special registers count as SGPRs.
    pub const fn file(self) -> RegFile {
        match self.0 >> 8 {
            0 => RegFile::Sgpr,
            1 => RegFile::Vgpr,
            _ => RegFile::Agpr,
        }
    }

    /// The number within its file.
    pub const fn index(self) -> u16 {
        self.0 & 255
    }

    pub const fn offset(self, by: u16) -> Reg {
        Reg(self.0 + by)
    }
}

/// A virtual 32-bit register, written by exactly one instruction or phi. The low bit tells the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct VReg(u32);

impl VReg {
    /// A tuple element whose content does not matter.
    pub const UNDEF: VReg = VReg(u32::MAX);

    pub const fn new(index: usize, is_vector: bool) -> VReg {
        VReg((index as u32) << 1 | is_vector as u32)
    }

    /// Dense over both files together.
    pub const fn index(self) -> usize {
        (self.0 >> 1) as usize
    }

    pub const fn is_vector(self) -> bool {
        self.0 & 1 == 1
    }
}

/// A source or a result of an instruction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Operand {
    /// Absent: `off` in an address, an undefined input of a phi.
    #[default]
    None,
    /// `len` consecutive physical registers.
    Reg { first: Reg, len: u8 },
    /// One virtual register.
    Virt(VReg),
    /// Virtual registers that the allocator must make consecutive: `len` entries of the function's tuple pool.
    Tuple { start: u32, len: u8, is_vector: bool },
    /// An inline constant, by its source operand code (128 to 248).
    Inline(u8),
    /// The 32 bits that follow the instruction.
    Literal(u32),
}

impl Operand {
    pub const fn reg(first: Reg, len: u8) -> Operand {
        Operand::Reg { first, len }
    }

    /// How many registers it names.
    pub const fn width(self) -> usize {
        match self {
            Operand::Reg { len, .. } | Operand::Tuple { len, .. } => len as usize,
            Operand::Virt(_) => 1,
            Operand::None | Operand::Inline(_) | Operand::Literal(_) => 0,
        }
    }

    /// Whether it names VGPRs or AGPRs.
    pub const fn is_vector(self) -> bool {
        match self {
            Operand::Reg { first, .. } => !matches!(first.file(), RegFile::Sgpr),
            Operand::Virt(reg) => reg.is_vector(),
            Operand::Tuple { is_vector, .. } => is_vector,
            Operand::None | Operand::Inline(_) | Operand::Literal(_) => false,
        }
    }
}
