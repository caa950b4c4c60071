//! Processors and their features.

/// A family of processors that share their encodings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Generation {
    Cdna,
    Rdna2,
    Rdna3,
    Rdna4,
}

/// A processor with its settings. Immutable, and shared between compiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    pub generation: Generation,
    /// Lanes in a wave: 32 or 64.
    pub wave_size: u32,
}
