//! Where each lane's access goes.

use wavelift_isa::{Cache, Errata, Features, Generation, Inst, Operand, Space};

use super::Context;
use crate::error::{Checked, FaultKind};
use crate::memory::{PRIVATE_APERTURE, SHARED_APERTURE};

#[derive(Clone, Copy, Debug)]
pub enum Place {
    Global(u64),
    /// Through a buffer resource, of which this many bytes pass the range check.
    Ranged(u64, u64),
    Lds(u32),
    Scratch(i64),
}

impl Place {
    /// The low bits of the address.
    pub fn alignment_bits(self) -> u64 {
        match self {
            Place::Global(address) | Place::Ranged(address, _) => address,
            Place::Lds(address) => address.into(),
            Place::Scratch(offset) => offset as u64,
        }
    }
}

/// A buffer resource descriptor.
#[derive(Clone, Copy)]
pub struct Resource([u32; 4]);

impl Resource {
    pub fn base(self) -> u64 {
        u64::from(self.0[0]) | u64::from(self.0[1] & 0xffff) << 32
    }

    pub fn stride(self) -> u64 {
        (self.0[1] >> 16 & 0x3fff).into()
    }

    pub fn records(self) -> u64 {
        self.0[2].into()
    }

    fn is_swizzled(self) -> bool {
        self.0[1] >> 31 != 0
    }

    fn adds_lane(self) -> bool {
        self.0[3] >> 23 & 1 != 0
    }

    /// The lanes whose dwords a swizzle interleaves.
    fn index_stride(self) -> usize {
        8 << (self.0[3] >> 21 & 3)
    }

    /// RDNA's choice of range check.
    fn range_check(self) -> u32 {
        self.0[3] >> 28 & 3
    }
}

impl Context<'_, '_> {
    pub(super) fn resource(&self, operand: Operand) -> Resource {
        let first = if let Operand::Reg { first, .. } = operand { usize::from(first.index()) } else { 0 };
        Resource(std::array::from_fn(|dword| self.wave.sgprs[(first + dword) % 256]))
    }

    #[inline]
    pub(super) fn place(&self, inst: &Inst, space: Space, lane: usize) -> Checked<Place> {
        let (vector, offset) = (self.wave.lane(inst.srcs[0], lane), i64::from(inst.mods.imm));
        match space {
            Space::Lds => Ok(Place::Lds((vector as u32).wrapping_add_signed(inst.mods.imm))),
            Space::Scratch => self.scratch_place(inst, vector as u32),
            Space::Buffer => self.buffer_place(inst, lane, vector),
            Space::Flat => {
                let address = vector.wrapping_add_signed(offset);
                // Before RDNA 4 the aperture is chosen without the offset.
                let chooser = if self.target.generation == Generation::Rdna4 { address } else { vector };
                match chooser >> 32 << 32 {
                    SHARED_APERTURE => Ok(Place::Lds(address as u32)),
                    PRIVATE_APERTURE => self.check_scratch_base().map(|()| Place::Scratch((address as u32).into())),
                    _ => Ok(Place::Global(address)),
                }
            }
            _ => Ok(Place::Global(self.wave.scalar(inst.srcs[2]).wrapping_add(vector).wrapping_add_signed(offset))),
        }
    }

    fn check_scratch_base(&self) -> Checked {
        if self.wave.scratch_base() != self.wave.scratch.address {
            return FaultKind::Memory.raise("the flat scratch base does not point at this wave's scratch memory");
        }
        Ok(())
    }

    fn scratch_place(&self, inst: &Inst, vector: u32) -> Checked<Place> {
        self.check_scratch_base()?;
        let (scalar, offset) = (self.wave.scalar(inst.srcs[2]) as u32, inst.mods.imm);
        let (has_vector, has_scalar) = (inst.srcs[0].is_vector(), inst.srcs[2] != Operand::None);
        let has = |erratum| self.target.has_erratum(erratum);
        let carries = (vector & 3) + (scalar.wrapping_add_signed(offset) & 3) > 3;
        let problem = if has(Errata::SCRATCH_SVS_SWIZZLE) && has_vector && has_scalar && carries {
            "the sum of its two addresses carries out of the low two bits"
        } else if has(Errata::NEGATIVE_SCRATCH_OFFSET) && has_scalar && offset < 0 {
            "it has a scalar address and a negative offset"
        } else if has(Errata::NEGATIVE_UNALIGNED_SCRATCH_OFFSET) && has_vector && offset < 0 && offset % 4 != 0 {
            "its offset is negative and no multiple of 4"
        } else if self.target.supports(Features::SIGNED_SCRATCH_BASE) {
            return Ok(Place::Scratch(i64::from(vector as i32) + i64::from(scalar as i32) + i64::from(offset)));
        } else {
            return Ok(Place::Scratch(i64::from(vector) + i64::from(scalar) + i64::from(offset)));
        };
        FaultKind::Hazard.raise(format!("{} sends this access astray: {problem}", self.target.name))
    }

    fn buffer_place(&self, inst: &Inst, lane: usize, vector: u64) -> Checked<Place> {
        let (resource, scalar) = (self.resource(inst.srcs[2]), u64::from(self.word(inst.srcs[3], 0)));
        let is_indexed = inst.mods.cache.contains(Cache::IDXEN);
        let (index, offset) = if is_indexed { (vector & 0xffff_ffff, vector >> 32) } else { (0, vector) };
        let offset = u64::from((offset as u32).wrapping_add_signed(inst.mods.imm));
        if resource.is_swizzled() {
            // Scratch interleaves the lanes' dwords, so the base and the scalar offset count bytes of the whole wave.
            let start = (resource.base() + scalar).wrapping_sub(self.wave.scratch.address) as i64;
            let lanes = self.wave.size as i64;
            if !resource.adds_lane() || resource.index_stride() != self.wave.size || is_indexed {
                return FaultKind::Instruction.raise("the emulator swizzles only the scratch resource");
            }
            if start % (4 * lanes) != 0 {
                return FaultKind::Memory.raise("the base and the scalar offset are not at a dword of lane 0");
            }
            return Ok(Place::Scratch(start / lanes + offset as i64));
        }
        let index = index + if resource.adds_lane() { lane as u64 } else { 0 };
        let (stride, records) = (resource.stride(), resource.records());
        let check = match self.target.generation {
            Generation::Cdna if is_indexed && stride != 0 => 1,
            Generation::Cdna => 3,
            _ => resource.range_check(),
        };
        let in_range = match check {
            0 | 1 if index >= records => 0,
            0 => stride.saturating_sub(offset),
            2 if records == 0 => 0,
            1 | 2 => u64::MAX,
            _ => records.saturating_sub(offset + if self.settings.other_reading { scalar } else { 0 }),
        };
        Ok(Place::Ranged(resource.base() + scalar + index * stride + offset, in_range))
    }
}
