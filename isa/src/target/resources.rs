//! How registers and LDS are handed out, and how many waves then fit on a SIMD.

use super::{Features, Target};

impl Target {
    /// The unit of the VGPR count in a kernel descriptor.
    pub const fn vgpr_granule(&self) -> u32 {
        if self.wave_size == 32 || self.supports(Features::AGPRS) { 8 } else { 4 }
    }

    /// The unit in which the hardware gives VGPRs to a wave.
    pub const fn vgpr_allocation_granule(&self) -> u32 {
        self.processor.vgpr_block * (64 / self.wave_size)
    }

    /// The VGPRs that the waves on one SIMD share.
    pub const fn vgpr_file_size(&self) -> u32 {
        self.processor.vgpr_file * (64 / self.wave_size)
    }

    /// What a wave with these registers takes from the file: AGPRs start at a multiple of 4 after the VGPRs.
    pub const fn total_vgprs(&self, vgprs: u32, agprs: u32) -> u32 {
        if agprs == 0 { vgprs } else { vgprs.next_multiple_of(4) + agprs }
    }

    /// The SGPRs that a wave is given beyond those it numbers, for VCC, the XNACK mask and the scratch base.
    pub const fn extra_sgprs(&self, uses_vcc: bool, uses_flat_scratch: bool) -> u32 {
        let has_base = self.supports(Features::FLAT_SCRATCH_REGISTER);
        if has_base && (uses_flat_scratch || self.supports(Features::ARCHITECTED_SCRATCH)) {
            6
        } else if self.xnack.may_be_on() {
            4
        } else if uses_vcc {
            2
        } else {
            0
        }
    }

    /// Waves on a SIMD when each has `vgprs` registers, AGPRs included.
    pub fn waves_with_vgprs(&self, vgprs: u32) -> u32 {
        let granule = self.vgpr_allocation_granule();
        (self.vgpr_file_size() / granule / vgprs.div_ceil(granule).max(1)).clamp(1, self.max_waves)
    }

    /// Waves on a SIMD when each has `sgprs` registers, [`Target::extra_sgprs`] included.
    pub fn waves_with_sgprs(&self, sgprs: u32) -> u32 {
        if self.supports(Features::COUNTED_SGPRS) && sgprs > 100 { 7 } else { self.max_waves }
    }

    /// The most SGPRs that code can number at no cost in waves, whatever else the wave is given.
    pub fn sgpr_budget(&self) -> u32 {
        let costs_no_wave =
            |&count: &u32| self.waves_with_sgprs(count + self.extra_sgprs(true, true)) == self.max_waves;
        (0..=self.addressable_sgprs).rfind(costs_no_wave).unwrap_or(0)
    }

    /// Waves on a SIMD when each workgroup of `workgroup_size` work-items has `lds` bytes.
    pub fn waves_with_lds(&self, lds: u32, workgroup_size: u32) -> u32 {
        let waves_per_group = workgroup_size.div_ceil(self.wave_size).max(1);
        let (pool, barriers) = if self.cu_mode { (self.lds_size, 16) } else { (2 * self.lds_size, 32) };
        let mut groups = self.max_waves * self.simds_per_workgroup() / waves_per_group;
        if waves_per_group > 1 {
            groups = groups.min(barriers);
        }
        if lds > 0 {
            groups = groups.min(pool / self.lds_granule / lds.div_ceil(self.lds_granule));
        }
        (groups * waves_per_group).div_ceil(self.simds_per_workgroup()).clamp(1, self.max_waves)
    }

    /// Waves on a SIMD under all three limits.
    pub fn occupancy(&self, vgprs: u32, sgprs: u32, lds: u32, workgroup_size: u32) -> u32 {
        self.waves_with_vgprs(vgprs).min(self.waves_with_sgprs(sgprs)).min(self.waves_with_lds(lds, workgroup_size))
    }

    /// The most VGPRs, AGPRs included, that still let `waves` waves share a SIMD.
    pub fn vgpr_budget(&self, waves: u32) -> u32 {
        let granule = self.vgpr_allocation_granule();
        (self.vgpr_file_size() / waves.clamp(1, self.max_waves) / granule * granule).min(self.max_vgprs)
    }

    /// The waves that each SIMD must hold for a workgroup of this size to launch at all.
    pub fn min_waves(&self, workgroup_size: u32) -> u32 {
        workgroup_size.div_ceil(self.wave_size).div_ceil(self.simds_per_workgroup()).max(1)
    }

    /// Whether a workgroup keeps to one of the two compute units of an RDNA workgroup processor.
    pub(crate) const fn uses_half_of_wgp(&self) -> bool {
        self.cu_mode && self.supports(Features::WAVE32)
    }

    /// The SIMDs over which one workgroup's waves are spread.
    pub const fn simds_per_workgroup(&self) -> u32 {
        if self.uses_half_of_wgp() { 2 } else { 4 }
    }

    /// Bytes of scratch memory that one lane may have.
    pub const fn max_scratch(&self) -> u32 {
        self.processor.max_wave_scratch / self.wave_size
    }
}
