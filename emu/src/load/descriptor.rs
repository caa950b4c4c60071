//! The 64 bytes that tell the command processor how to start a kernel.

use wavelift_isa::{Features, Target};

use super::KernelMetadata;
use crate::float::Mode;

/// The most bytes of kernel arguments that the emulator accepts.
const MAX_KERNARG: u32 = 1 << 20;

/// How many SGPRs each of the low bits of the kernel's properties asks for: scratch resource, dispatch packet, queue,
/// kernel arguments, dispatch id, flat scratch, scratch size.
const USER_SGPR_WIDTHS: [usize; 7] = [4, 2, 2, 2, 2, 2, 1];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Descriptor {
    pub lds_size: u32,
    pub scratch_size: u32,
    pub entry_offset: i64,
    rsrc3: u32,
    rsrc1: u32,
    rsrc2: u32,
    properties: u32,
}

impl Descriptor {
    pub const SIZE: usize = 64;

    pub fn parse(bytes: &[u8]) -> Descriptor {
        let word = |at: usize| u32::from_le_bytes(std::array::from_fn(|i| bytes[at + i]));
        Descriptor {
            lds_size: word(0),
            scratch_size: word(4),
            entry_offset: i64::from(word(16)) | i64::from(word(20)) << 32,
            rsrc3: word(44),
            rsrc1: word(48),
            rsrc2: word(52),
            properties: word(56),
        }
    }

    pub fn check(&self, target: &Target, metadata: &KernelMetadata) -> Result<(), String> {
        for (what, described, noted) in [
            ("LDS size", self.lds_size, metadata.lds_size),
            ("scratch size", self.scratch_size, metadata.scratch_size),
            ("wave size", self.wave_size(), metadata.wave_size),
        ] {
            if described != noted {
                return Err(format!("its {what} is {described} in the descriptor and {noted} in the metadata"));
            }
        }
        let enabled = self.user_sgprs().map(|(_, width)| width).sum::<usize>() + self.preloaded_dwords().len();
        let target = Target { wave_size: self.wave_size(), ..*target };
        let outside = |offset: u32, size| offset.saturating_add(size) > metadata.kernarg_size;
        let problem = if self.wave_size() == 32 && !target.supports(Features::WAVE32) {
            "it asks for waves of 32 lanes, which the target lacks"
        } else if enabled > self.user_sgpr_count() || self.user_sgpr_count() > 16 {
            "it enables more user SGPRs than it counts, or counts more than 16"
        } else if !self.preloaded_dwords().is_empty() && !target.supports(Features::KERNARG_PRELOAD) {
            "it preloads arguments, which the target cannot"
        } else if self.vector_registers(&target) > target.max_vgprs as usize {
            "it asks for more VGPRs than a wave can have"
        } else if self.scratch_size > target.max_scratch() {
            "it asks for more scratch than a wave can have"
        } else if metadata.kernarg_size > MAX_KERNARG {
            "its arguments take more than 1 MiB"
        } else if metadata.parameters.iter().any(|parameter| outside(parameter.offset, parameter.size)) {
            "an argument lies outside the kernarg segment"
        } else {
            return Ok(());
        };
        Err(problem.into())
    }

    pub fn wave_size(&self) -> u32 {
        if self.properties & 1 << 10 != 0 { 32 } else { 64 }
    }

    pub fn has_dynamic_stack(&self) -> bool {
        self.properties & 1 << 11 != 0
    }

    pub fn enables_scratch(&self) -> bool {
        self.rsrc2 & 1 != 0
    }

    /// The position in [`USER_SGPR_WIDTHS`] and the width of each enabled group.
    pub fn user_sgprs(&self) -> impl Iterator<Item = (usize, usize)> {
        USER_SGPR_WIDTHS.into_iter().enumerate().filter(|(bit, _)| self.properties >> bit & 1 != 0)
    }

    pub fn user_sgpr_count(&self) -> usize {
        (self.rsrc2 >> 1 & 31) as usize
    }

    /// The dwords of the kernarg segment that arrive in SGPRs.
    pub fn preloaded_dwords(&self) -> std::ops::Range<usize> {
        let first = (self.properties >> 23) as usize;
        first..first + (self.properties >> 16 & 127) as usize
    }

    pub fn enables_workgroup_id(&self, axis: usize) -> bool {
        self.rsrc2 >> (7 + axis) & 1 != 0
    }

    pub fn enables_workgroup_info(&self) -> bool {
        self.rsrc2 & 1 << 10 != 0
    }

    /// How many axes of the work-item id are set up.
    pub fn workitem_axes(&self) -> usize {
        1 + (self.rsrc2 >> 11 & 3).min(2) as usize
    }

    pub fn mode(&self, target: &Target) -> Mode {
        let flag = |bit: u32, flag| if self.rsrc1 >> bit & 1 != 0 { flag } else { 0 };
        let nan_handling =
            if target.supports(Features::IEEE_MODE) { flag(21, Mode::DX10_CLAMP) | flag(23, Mode::IEEE) } else { 0 };
        Mode(self.rsrc1 >> 12 & 0xff | nan_handling | flag(26, Mode::FP16_OVERFLOW))
    }

    fn vector_registers(&self, target: &Target) -> usize {
        (((self.rsrc1 & 63) + 1) * target.vgpr_granule()) as usize
    }

    /// The VGPRs and AGPRs that a wave owns.
    pub fn vgprs_and_agprs(&self, target: &Target) -> (usize, usize) {
        let total = self.vector_registers(target);
        let split = if target.supports(Features::AGPRS) { ((self.rsrc3 & 63) as usize + 1) * 4 } else { total };
        (split.min(total), total.saturating_sub(split).min(256))
    }

    /// The SGPRs that a CDNA wave owns, those behind VCC and its kin included.
    pub fn sgprs(&self) -> u32 {
        ((self.rsrc1 >> 6 & 15) + 1) * 8
    }
}
