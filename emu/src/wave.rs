//! One wave's registers.

use wavelift_isa::{Features, Operand, Reg, Target};

use crate::float::Mode;
use crate::garbage;
use crate::memory::{PRIVATE_APERTURE, SHARED_APERTURE, Scratch};

/// One value for each lane. A wave of 32 uses the first half.
pub type Lanes<T> = [T; 64];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Running,
    AtBarrier,
    Ended,
}

pub struct Wave {
    /// The next instruction's offset in the image.
    pub pc: usize,
    pub status: Status,
    /// How many barriers it has arrived at.
    pub arrivals: u64,
    /// How many barriers it has begun to wait for. Before RDNA 4 the two go together.
    pub barrier_waits: u64,
    /// Everything below the VGPRs, by [`Reg`] number: SGPRs, VCC, M0, exec and SCC.
    pub sgprs: [u32; 256],
    /// The VGPRs and, from 256 up, the AGPRs.
    pub vgprs: Vec<Lanes<u32>>,
    /// How many VGPRs it owns.
    pub vgpr_count: usize,
    pub size: usize,
    pub mode: Mode,
    /// Whether `s_set_gpr_idx_on` holds, and for which operands: bits 0 to 2 are the sources, bit 3 the result.
    pub indexed_operands: u8,
    pub scratch: Scratch,
    /// Where the scratch base is kept in `sgprs`. On RDNA no operand can name it.
    scratch_base: usize,
}

const EXEC: usize = Reg::EXEC.0 as usize;

impl Wave {
    pub fn new(target: &Target, (vgpr_count, agprs): (usize, usize), mode: Mode, scratch: Scratch) -> Wave {
        let registers = if agprs == 0 { vgpr_count } else { 256 + agprs };
        let mut wave = Wave {
            pc: 0,
            status: Status::Running,
            arrivals: 0,
            barrier_waits: 0,
            sgprs: std::array::from_fn(garbage::word),
            vgprs: vec![[0; 64]; registers],
            vgpr_count,
            size: target.wave_size as usize,
            mode,
            indexed_operands: 0,
            scratch,
            scratch_base: if target.supports(Features::WAVE32) { 128 } else { Reg::FLAT_SCRATCH.0.into() },
        };
        for (position, word) in wave.vgprs.as_flattened_mut().iter_mut().enumerate() {
            *word = garbage::word(256 + position);
        }
        wave.sgprs[EXEC + 1] = 0;
        wave.set_scc(true);
        wave
    }

    /// A bit for every lane of the wave.
    #[inline]
    pub fn all_lanes(&self) -> u64 {
        u64::MAX >> (64 - self.size)
    }

    #[inline]
    fn pair(&self, first: usize) -> u64 {
        u64::from(self.sgprs[first]) | u64::from(self.sgprs[first + 1]) << 32
    }

    #[inline]
    pub fn exec(&self) -> u64 {
        self.pair(EXEC) & self.all_lanes()
    }

    pub fn set_exec(&mut self, mask: u64) {
        self.set_scalar(Operand::reg(Reg::EXEC, (self.size / 32) as u8), mask);
    }

    pub fn vcc(&self) -> u64 {
        self.pair(Reg::VCC.0.into()) & self.all_lanes()
    }

    pub fn m0(&self) -> u32 {
        self.sgprs[usize::from(Reg::M0.0)]
    }

    pub fn scc(&self) -> bool {
        self.sgprs[usize::from(Reg::SCC.0)] != 0
    }

    pub fn set_scc(&mut self, value: bool) {
        self.sgprs[usize::from(Reg::SCC.0)] = value.into();
    }

    pub fn scratch_base(&self) -> u64 {
        self.pair(self.scratch_base)
    }

    pub fn set_scratch_base(&mut self, address: u64) {
        self.sgprs[self.scratch_base..][..2].copy_from_slice(&[address as u32, (address >> 32) as u32]);
    }

    /// The first 64 bits of a scalar register operand, an integer constant or a literal. An absent operand is 0.
    #[inline]
    pub fn scalar(&self, operand: Operand) -> u64 {
        const VCCZ: Reg = Reg(251);
        const EXECZ: Reg = Reg(252);
        match operand {
            Operand::Reg { first, len } => {
                let wide = match first {
                    Reg::NULL => 0,
                    Reg(..128) => self.pair(first.0.into()),
                    Reg::SHARED_BASE => SHARED_APERTURE,
                    Reg::SHARED_LIMIT => SHARED_APERTURE | 0xffff_ffff,
                    Reg::PRIVATE_BASE => PRIVATE_APERTURE,
                    Reg::PRIVATE_LIMIT => PRIVATE_APERTURE | 0xffff_ffff,
                    VCCZ => u64::from(self.vcc() == 0),
                    EXECZ => u64::from(self.exec() == 0),
                    _ => self.sgprs[usize::from(first.index())].into(),
                };
                if len == 1 { wide & 0xffff_ffff } else { wide }
            }
            Operand::Inline(code @ 128..=192) => u64::from(code - 128),
            Operand::Inline(code @ 193..=208) => (192 - i64::from(code)) as u64,
            Operand::Literal(bits) => bits.into(),
            _ => 0,
        }
    }

    /// Writes one or two SGPRs.
    #[inline]
    pub fn set_scalar(&mut self, operand: Operand, value: u64) {
        if let Operand::Reg { first: first @ Reg(..128), len } = operand
            && first != Reg::NULL
        {
            self.sgprs[usize::from(first.0)] = value as u32;
            if len > 1 {
                self.sgprs[usize::from(first.0) + 1] = (value >> 32) as u32;
            }
        }
    }

    /// The VGPRs or AGPRs that an operand names: none, if it is anything else.
    #[inline]
    pub fn vectors(&self, operand: Operand) -> &[Lanes<u32>] {
        &self.vgprs[vector_range(operand)]
    }

    #[inline]
    pub fn vectors_mut(&mut self, operand: Operand) -> &mut [Lanes<u32>] {
        &mut self.vgprs[vector_range(operand)]
    }

    /// The first 64 bits of a vector register operand in one lane, or else of the scalar operand.
    #[inline]
    pub fn lane(&self, operand: Operand, lane: usize) -> u64 {
        match self.vectors(operand) {
            [] => self.scalar(operand),
            [only] => only[lane].into(),
            [low, high, ..] => u64::from(low[lane]) | u64::from(high[lane]) << 32,
        }
    }
}

#[inline]
fn vector_range(operand: Operand) -> std::ops::Range<usize> {
    match operand {
        Operand::Reg { first: Reg(first @ 256..), len } => {
            usize::from(first - 256)..usize::from(first - 256 + u16::from(len))
        }
        _ => 0..0,
    }
}

/// The numbers of the set bits, ascending.
#[inline]
pub fn lanes_of(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = mask.trailing_zeros() as usize;
        mask &= mask.wrapping_sub(1);
        (lane < 64).then_some(lane)
    })
}
