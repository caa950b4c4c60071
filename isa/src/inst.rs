//! One machine instruction, as selection builds it, the encoder writes it and the decoder reads it back.

use bitflags::bitflags;

use crate::{Op, Operand};

/// An instruction. Operands are in the same places in every generation and encoding:
///
/// | kind | `defs` | `srcs` |
/// | --- | --- | --- |
/// | ALU | result (a compare's mask), carry out | in assembly order; a mask or carry in is `srcs[2]`, even VCC |
/// | scalar memory | data | base, offset register |
/// | flat, global, scratch | data | vector address, data, scalar address |
/// | buffer | data | vector address, data, resource, scalar offset |
/// | LDS | data | address, data, second data |
///
/// A compare-and-swap has the new value before the expected one everywhere. `v_cmpx` has no result on RDNA. An
/// opcode that exchanges two registers has its source again in `defs[1]`.
///
/// SCC, exec, M0 and the VCC of `v_div_fmas` are implicit: the opcode table tells of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Inst {
    pub op: Op,
    pub defs: [Operand; 2],
    pub srcs: [Operand; 4],
    /// What `defs[0]` holds beforehand, where that shows: `v_fmac`, DPP, `v_writelane`, `d16` and guarded loads,
    /// returning buffer atomics. The allocator gives both the same registers. It has no encoding.
    pub old: Operand,
    pub mods: Mods,
    pub mode: ModeNeed,
    pub access: Access,
    /// Two accesses with different non-zero values here never overlap.
    pub alias_set: u16,
    /// The scheduler keeps it right after the previous instruction, from which it takes SCC, VCC or M0.
    pub glued: bool,
    /// The IR's source location, by number.
    pub loc: u32,
}

impl Inst {
    pub fn new(op: Op, defs: &[Operand], srcs: &[Operand]) -> Inst {
        Inst {
            op,
            defs: std::array::from_fn(|i| defs.get(i).copied().unwrap_or_default()),
            srcs: std::array::from_fn(|i| srcs.get(i).copied().unwrap_or_default()),
            old: Operand::None,
            mods: Mods::default(),
            mode: ModeNeed::default(),
            access: Access::empty(),
            alias_set: 0,
            glued: false,
            loc: 0,
        }
    }

    pub fn with_imm(mut self, imm: i32) -> Inst {
        self.mods.imm = imm;
        self
    }
}

/// Everything in an encoding besides the opcode and the operands. Bit `i` of a mask speaks of `srcs[i]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mods {
    pub form: Form,
    /// A memory offset in bytes (paired LDS accesses: `offset0 | offset1 << 8`), or a 16-bit immediate.
    /// In machine IR a branch has its target's block number here; once encoded, the distance in words.
    pub imm: i32,
    /// A packed [`crate::Dpp16`], [`crate::Dpp8`], [`crate::Sdwa`] or [`crate::MfmaControl`]. For scalar memory on
    /// CDNA, 1 picks the encoding that has an offset register and no immediate.
    pub control: u32,
    pub neg: u8,
    /// For packed math, `neg_hi`.
    pub abs: u8,
    /// Takes the high half. Bit 3 speaks of the result. Also stands for the `.h` of a 16-bit register.
    pub op_sel: u8,
    /// For packed math, the half that feeds the high result: set every bit for the usual meaning.
    pub op_sel_hi: u8,
    pub clamp: bool,
    pub omod: u8,
    pub cache: Cache,
}

/// Which encoding of a vector ALU opcode is meant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    /// VOP3 if the opcode has it, or else its only encoding. Selection writes this; `emit` shrinks it.
    #[default]
    Full,
    /// VOP1, VOP2 or VOPC.
    Short,
    Dpp16,
    Dpp8,
    /// VOP3 with DPP.
    FullDpp16,
    FullDpp8,
    Sdwa,
    /// The first half of a VOPD pair. The next instruction is the second.
    DualX,
    DualY,
}

bitflags! {
    /// The one-bit fields of memory instructions.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Cache: u16 {
        /// `sc0` on gfx942; bit 0 of the temporal hint on RDNA 4. It makes an atomic return its old value.
        const GLC = 1;
        /// `nt` on gfx942; bit 1 of the temporal hint on RDNA 4.
        const SLC = 1 << 1;
        /// Bit 2 of the temporal hint on RDNA 4.
        const DLC = 1 << 2;
        const SC1 = 1 << 4;
        const SCOPE_SE = 1 << 5;
        const SCOPE_DEV = 1 << 6;
        const SCOPE_SYS = 3 << 5;
        const OFFEN = 1 << 8;
        const IDXEN = 1 << 9;
    }
}

/// What an instruction needs in bits 7:0 of the MODE register.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ModeNeed {
    /// The bits that must equal those of `value`.
    pub fixed: u8,
    pub value: u8,
    /// The bits that must be as the caller left them, or as [`Op::SetRounding`] last set them.
    pub dynamic: u8,
}

impl ModeNeed {
    pub const ROUND_F32: u8 = 0x03;
    pub const ROUND_F16_F64: u8 = 0x0c;
    pub const DENORM_F32: u8 = 0x30;
    pub const DENORM_F16_F64: u8 = 0xc0;
    pub const ROUNDING: u8 = Self::ROUND_F32 | Self::ROUND_F16_F64;
}

bitflags! {
    /// What the scheduler may assume of a memory access.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Access: u8 {
        /// Nothing writes the memory while the kernel runs.
        const INVARIANT = 1;
        /// Volatile or an ordered atomic: no other access moves across it.
        const ORDERED = 1 << 1;
        /// A load to LDS that only [`Marks::Await`] waits for.
        const ASYNCHRONOUS = 1 << 2;
        /// A global load for only the lanes of the mask in `srcs[1]`; the others keep `old`. `srcs[3]` is a copy of
        /// exec. The allocator turns it into a plain load between two writes of exec. That overwrites SCC, so it is
        /// never glued.
        const GUARDED = 1 << 3;
    }
}

/// What an [`Op::Wait`] does about asynchronous loads, in its `control`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Marks {
    Ignore,
    /// Ends a group of them.
    Set,
    /// Waits for all groups but this many of the latest.
    Await(u16),
}

impl Marks {
    pub const fn pack(self) -> u32 {
        match self {
            Marks::Ignore => 0,
            Marks::Set => 1,
            Marks::Await(left) => 2 + left as u32,
        }
    }

    pub const fn unpack(control: u32) -> Marks {
        match control {
            0 => Marks::Ignore,
            1 => Marks::Set,
            _ => Marks::Await((control - 2) as u16),
        }
    }
}

bitflags! {
    /// Kinds of memory access that [`Op::Wait`] can wait for.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Counters: u8 {
        const VECTOR_LOAD = 1;
        const VECTOR_STORE = 1 << 1;
        const LDS = 1 << 2;
        const SCALAR_LOAD = 1 << 3;
    }
}
