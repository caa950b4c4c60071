//! The packed fields of waits, hardware register accesses, DPP, SDWA and MFMA.

use crate::{Generation, Target};

const fn field(word: u32, shift: u32, bits: u32) -> u8 {
    (word >> shift & ((1 << bits) - 1)) as u8
}

/// The immediate of `s_waitcnt`: how many accesses of each kind may still be pending.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WaitCounts {
    pub vm: u8,
    pub exp: u8,
    pub lgkm: u8,
}

impl WaitCounts {
    /// Waits for nothing.
    pub const NONE: WaitCounts = WaitCounts { vm: u8::MAX, exp: u8::MAX, lgkm: u8::MAX };

    /// A count too large for its field becomes the largest, which waits for nothing.
    pub fn pack(self, target: &Target) -> i32 {
        let [vm, exp, lgkm] = [self.vm.min(63), self.exp.min(7), self.lgkm.min(target.max_lds_count)].map(i32::from);
        if target.generation >= Generation::Rdna3 {
            vm << 10 | lgkm << 4 | exp
        } else {
            vm >> 4 << 14 | lgkm << 8 | exp << 4 | vm & 15
        }
    }

    pub fn unpack(target: &Target, imm: i32) -> WaitCounts {
        let imm = imm as u32;
        if target.generation >= Generation::Rdna3 {
            WaitCounts { vm: field(imm, 10, 6), exp: field(imm, 0, 3), lgkm: field(imm, 4, 6) }
        } else {
            let vm = field(imm, 14, 2) << 4 | field(imm, 0, 4);
            WaitCounts { vm, exp: field(imm, 4, 3), lgkm: field(imm, 8, 6) & target.max_lds_count }
        }
    }
}

/// The immediate of `s_wait_loadcnt_dscnt` and `s_wait_storecnt_dscnt`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PairedCounts {
    pub vector: u8,
    pub lds: u8,
}

impl PairedCounts {
    pub fn pack(self) -> i32 {
        i32::from(self.vector.min(63)) << 8 | i32::from(self.lds.min(63))
    }

    pub const fn unpack(imm: i32) -> PairedCounts {
        PairedCounts { vector: field(imm as u32, 8, 6), lds: field(imm as u32, 0, 6) }
    }
}

/// A field of `s_waitcnt_depctr`, which RDNA 4 calls `s_wait_alu`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DepCtr {
    SaSdst,
    VaVcc,
    VmVsrc,
    HoldCnt,
    VaSsrc,
    VaSdst,
    VaVdst,
}

impl DepCtr {
    /// The immediate that waits for nothing.
    pub const NONE: i32 = 0xff9f;

    /// The position and width.
    pub(crate) const fn place(self) -> (u32, u32) {
        [(0, 1), (1, 1), (2, 3), (7, 1), (8, 1), (9, 3), (12, 4)][self as usize]
    }

    pub const fn get(self, imm: i32) -> u8 {
        let (shift, bits) = self.place();
        field(imm as u32, shift, bits)
    }

    /// `imm` with this field set to `count`, or to its largest value if that is less.
    pub fn set(self, imm: i32, count: u8) -> i32 {
        let (shift, bits) = self.place();
        let max = (1 << bits) - 1;
        imm & !(max << shift) | i32::from(count).min(max) << shift
    }
}

/// The immediate of `s_getreg` and `s_setreg`: `size` bits of register `id`, from bit `offset` up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HardwareRegister {
    pub id: u8,
    pub offset: u8,
    pub size: u8,
}

impl HardwareRegister {
    pub const MODE: u8 = 1;
    pub const STATUS: u8 = 2;
    pub const SH_MEM_BASES: u8 = 15;
    pub const FLAT_SCRATCH_LO: u8 = 20;
    pub const FLAT_SCRATCH_HI: u8 = 21;
    pub const SHADER_CYCLES: u8 = 29;

    /// `id` is below 64, `offset` below 32, and `size` from 1 to 32.
    pub const fn pack(self) -> i32 {
        self.id as i32 | (self.offset as i32) << 6 | (self.size as i32 - 1) << 11
    }

    pub const fn unpack(imm: i32) -> HardwareRegister {
        let imm = imm as u32;
        HardwareRegister { id: field(imm, 0, 6), offset: field(imm, 6, 5), size: field(imm, 11, 5) + 1 }
    }
}

/// The control of [`crate::Form::Dpp16`] and [`crate::Form::FullDpp16`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dpp16 {
    /// Which lane each lane reads: a quad permutation below 0x100, or one of the constants here.
    pub pattern: u16,
    pub row_mask: u8,
    pub bank_mask: u8,
    /// A lane whose source is missing reads 0, rather than keeping its old result.
    pub bound_ctrl: bool,
    /// Lanes that are off can be read. Only on RDNA.
    pub fetch_inactive: bool,
}

impl Dpp16 {
    /// Plus 1 to 15, as are the next two.
    pub const ROW_SHL: u16 = 0x100;
    pub const ROW_SHR: u16 = 0x110;
    pub const ROW_ROR: u16 = 0x120;
    pub const WAVE_SHL: u16 = 0x130;
    pub const WAVE_ROL: u16 = 0x134;
    pub const WAVE_SHR: u16 = 0x138;
    pub const WAVE_ROR: u16 = 0x13c;
    pub const ROW_MIRROR: u16 = 0x140;
    pub const ROW_HALF_MIRROR: u16 = 0x141;
    pub const ROW_BCAST15: u16 = 0x142;
    pub const ROW_BCAST31: u16 = 0x143;
    /// Plus 0 to 15, as is the next. CDNA calls it `row_newbcast`.
    pub const ROW_SHARE: u16 = 0x150;
    pub const ROW_XMASK: u16 = 0x160;

    /// `pattern` in every row and bank.
    pub const fn new(pattern: u16) -> Dpp16 {
        Dpp16 { pattern, row_mask: 15, bank_mask: 15, bound_ctrl: false, fetch_inactive: false }
    }

    pub const fn pack(self) -> u32 {
        (self.pattern as u32) << 8
            | (self.fetch_inactive as u32) << 18
            | (self.bound_ctrl as u32) << 19
            | (self.bank_mask as u32) << 24
            | (self.row_mask as u32) << 28
    }

    pub const fn unpack(control: u32) -> Dpp16 {
        Dpp16 {
            pattern: (control >> 8 & 0x1ff) as u16,
            row_mask: field(control, 28, 4),
            bank_mask: field(control, 24, 4),
            bound_ctrl: field(control, 19, 1) == 1,
            fetch_inactive: field(control, 18, 1) == 1,
        }
    }

    /// Whether `target` has this pattern and these options.
    pub fn is_supported(self, target: &Target) -> bool {
        let has_wave_shifts = target.supports(crate::Features::DPP_WAVE_SHIFTS);
        let has_pattern = match self.pattern {
            0..=0xff | 0x101..=0x10f | 0x111..=0x11f | 0x121..=0x12f | 0x140 | 0x141 | 0x150..=0x15f => true,
            0x130 | 0x134 | 0x138 | 0x13c | 0x142 | 0x143 => has_wave_shifts,
            0x160..=0x16f => !has_wave_shifts,
            _ => false,
        };
        has_pattern && !(self.fetch_inactive && has_wave_shifts)
    }
}

/// The control of [`crate::Form::Dpp8`] and [`crate::Form::FullDpp8`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dpp8 {
    /// Three bits for each lane of a group of eight: the lane that it reads.
    pub selects: u32,
    pub fetch_inactive: bool,
}

impl Dpp8 {
    pub const fn pack(self) -> u32 {
        self.selects << 8 | self.fetch_inactive as u32
    }

    pub const fn unpack(control: u32) -> Dpp8 {
        Dpp8 { selects: control >> 8, fetch_inactive: control & 1 == 1 }
    }
}

/// The part of a register that an SDWA operand stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Select {
    Byte0,
    Byte1,
    Byte2,
    Byte3,
    Word0,
    Word1,
    #[default]
    Dword,
}

impl Select {
    pub(crate) const ALL: [Select; 7] =
        [Self::Byte0, Self::Byte1, Self::Byte2, Self::Byte3, Self::Word0, Self::Word1, Self::Dword];

    /// The position and width, in bits.
    pub const fn place(self) -> (u32, u32) {
        [(0, 8), (8, 8), (16, 8), (24, 8), (0, 16), (16, 16), (0, 32)][self as usize]
    }
}

/// What becomes of the rest of an SDWA result's register.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Unused {
    #[default]
    Pad,
    SignExtend,
    Preserve,
}

impl Unused {
    pub(crate) const ALL: [Unused; 3] = [Unused::Pad, Unused::SignExtend, Unused::Preserve];
}

/// The control of [`crate::Form::Sdwa`]. The default takes whole registers, and packs to 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sdwa {
    pub dst: Select,
    pub unused: Unused,
    pub srcs: [Select; 2],
    pub sign_extend: [bool; 2],
}

impl Sdwa {
    pub const fn pack(self) -> u32 {
        (6 - self.dst as u32)
            | (6 - self.srcs[0] as u32) << 3
            | (6 - self.srcs[1] as u32) << 6
            | (self.unused as u32) << 9
            | (self.sign_extend[0] as u32) << 11
            | (self.sign_extend[1] as u32) << 12
    }

    pub fn unpack(control: u32) -> Sdwa {
        let select = |shift| Select::ALL[6usize.saturating_sub(field(control, shift, 3).into())];
        Sdwa {
            dst: select(0),
            unused: Unused::ALL[usize::from(field(control, 9, 2).min(2))],
            srcs: [select(3), select(6)],
            sign_extend: [11, 12].map(|shift| field(control, shift, 1) == 1),
        }
    }
}

/// The control of an MFMA. For f64 on gfx942 and later, `blgp` negates A, B and C instead.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MfmaControl {
    pub cbsz: u8,
    pub abid: u8,
    pub blgp: u8,
}

impl MfmaControl {
    /// `cbsz` and `blgp` are below 8, `abid` below 16.
    pub const fn pack(self) -> u32 {
        self.cbsz as u32 | (self.abid as u32) << 3 | (self.blgp as u32) << 7
    }

    pub const fn unpack(control: u32) -> MfmaControl {
        MfmaControl { cbsz: field(control, 0, 3), abid: field(control, 3, 4), blgp: field(control, 7, 3) }
    }
}
