//! Processors and their settings.

mod id;
mod processors;
mod resources;

use std::ops::RangeInclusive;

pub use id::TargetError;
pub use processors::{Errata, Features, Processor};

use crate::{Operand, Reg};

/// A family of processors that share their encodings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Generation {
    Cdna,
    Rdna2,
    Rdna3,
    Rdna4,
}

/// Processors that have exactly the same opcodes, named after the first of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum InstructionSet {
    Gfx90a,
    Gfx942,
    Gfx950,
    Gfx1030,
    Gfx1100,
    Gfx1150,
    Gfx1200,
}

impl InstructionSet {
    pub(crate) const COUNT: usize = 7;

    pub const fn generation(self) -> Generation {
        match self {
            Self::Gfx90a | Self::Gfx942 | Self::Gfx950 => Generation::Cdna,
            Self::Gfx1030 => Generation::Rdna2,
            Self::Gfx1100 | Self::Gfx1150 => Generation::Rdna3,
            Self::Gfx1200 => Generation::Rdna4,
        }
    }
}

/// What a target ID says of `xnack` or `sramecc`. The numbers are those of the ELF header's flags.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Setting {
    Unsupported = 0,
    Any = 1,
    Off = 2,
    On = 3,
}

impl Setting {
    /// Code that loads under either setting must obey the rules of "on".
    pub const fn may_be_on(self) -> bool {
        matches!(self, Setting::Any | Setting::On)
    }
}

/// A kind of memory, or the way an instruction addresses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    Flat,
    Global,
    Scratch,
    Buffer,
    Lds,
    /// Global memory through the scalar cache.
    Scalar,
    ScalarBuffer,
}

/// A processor with its settings. Immutable, and shared between compiles.
///
/// It is parsed from a target ID and displayed as one, and it dereferences to its [`Processor`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    pub processor: &'static Processor,
    pub generation: Generation,
    /// Lanes in a wave: 32 or 64.
    pub wave_size: u32,
    /// Whether a workgroup stays on one compute unit. Always so on CDNA; RDNA defaults to a pair of them (a WGP).
    pub cu_mode: bool,
    pub xnack: Setting,
    pub sramecc: Setting,
}

impl std::ops::Deref for Target {
    type Target = Processor;

    fn deref(&self) -> &Processor {
        self.processor
    }
}

impl Target {
    /// `processor` with its default settings.
    pub const fn new(processor: &'static Processor) -> Target {
        let wave32 = processor.features.contains(Features::WAVE32);
        let setting =
            if processor.features.contains(Features::XNACK_SRAMECC) { Setting::Any } else { Setting::Unsupported };
        Target {
            processor,
            generation: processor.instruction_set.generation(),
            wave_size: if wave32 { 32 } else { 64 },
            cu_mode: !wave32,
            xnack: setting,
            sramecc: setting,
        }
    }

    /// Every supported processor, with its default settings.
    pub fn all() -> impl Iterator<Item = Target> {
        processors::PROCESSORS.iter().map(Target::new)
    }

    pub const fn supports(&self, features: Features) -> bool {
        self.processor.features.contains(features)
    }

    pub const fn has_erratum(&self, erratum: Errata) -> bool {
        self.processor.errata.contains(erratum)
    }

    /// How many SGPRs hold one bit for each lane.
    pub const fn mask_dwords(&self) -> u8 {
        (self.wave_size / 32) as u8
    }

    /// VCC, as wide as a lane mask.
    pub const fn vcc(&self) -> Operand {
        Operand::reg(Reg::VCC, self.mask_dwords())
    }

    /// Exec, as wide as a lane mask.
    pub const fn exec(&self) -> Operand {
        Operand::reg(Reg::EXEC, self.mask_dwords())
    }

    /// Whether a `d16` load leaves the other half of its register alone.
    pub const fn d16_preserves_other_half(&self) -> bool {
        !self.sramecc.may_be_on()
    }

    /// The byte offsets that an instruction's encoding can hold. [`Errata`] restricts those of scratch further.
    pub const fn offset_range(&self, space: Space) -> RangeInclusive<i32> {
        let rdna4 = matches!(self.generation, Generation::Rdna4);
        let flat = 1 << (self.processor.flat_offset_bits - 1);
        let scalar = 1 << (self.processor.scalar_offset_bits - 1);
        match space {
            Space::Global | Space::Scratch => -flat..=flat - 1,
            Space::Flat if rdna4 => -flat..=flat - 1,
            Space::Flat => 0..=flat - 1,
            Space::Buffer if rdna4 => 0..=flat - 1,
            Space::Buffer => 0..=4095,
            Space::Lds => 0..=65535,
            Space::Scalar => -scalar..=scalar - 1,
            Space::ScalarBuffer => 0..=scalar - 1,
        }
    }
}
