//! The interpreter: what a whole kernel means. It runs any module that [verifies](crate::verify).
//!
//! Workgroups run one after another, and the waves of a workgroup take turns. The lanes of a wave run in step, part
//! at a divergent branch and meet again as they would in structured code (see `plan.rs`).
//!
//! Poison is tracked for each element of a value and each byte of memory. `undef`, frozen poison and memory that was
//! never written are not poison: they are garbage drawn from [`Options::seed`]. Undefined behaviour that shows is an
//! error: a branch or an address that is poison, an access that is out of bounds or misaligned, reaching `unreachable`.
//!
//! Where the IR allows several results, one is chosen, unless [`Options::leeway`] asks for all (see `leeway/`).

mod access;
mod dispatch;
mod fp8;
mod instruction;
mod lanes;
mod leeway;
mod matrix;
mod memory;
mod plan;
mod registers;
mod scaled;
mod wave;

pub use self::leeway::Allowed;
use crate::{Error, ErrorKind, Module, Rounding};

/// What some intrinsics mean depends on the hardware's generation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Architecture {
    /// gfx90a.
    Cdna2,
    /// gfx942.
    Cdna3,
    /// gfx950.
    Cdna4,
    /// gfx1030.
    Rdna2,
    /// gfx1100.
    Rdna3,
    /// gfx1201.
    Rdna4,
}

impl Architecture {
    fn is_cdna(self) -> bool {
        matches!(self, Architecture::Cdna2 | Architecture::Cdna3 | Architecture::Cdna4)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub architecture: Architecture,
    /// 32 or 64.
    pub wave_size: u32,
    /// Which way `rcp` and the other approximate instructions err; with `Nearest`, as little as they can.
    pub bias: Rounding,
    /// A result that changes with the seed depends on something undefined.
    pub seed: u64,
    /// About how many instructions all waves together may run.
    pub max_steps: u64,
    /// Tracks every result that the IR allows, for [`Finished::inexact`]. A value that could be almost anything, frozen
    /// poison included, then counts as poison.
    pub leeway: bool,
}

impl Options {
    pub fn new(architecture: Architecture, wave_size: u32) -> Options {
        Options { architecture, wave_size, bias: Rounding::Nearest, seed: 0, max_steps: 50_000_000, leeway: false }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Argument<'a> {
    /// The little-endian bytes of a parameter, or of what a `byref` parameter points to.
    Value(&'a [u8]),
    /// A pointer to a global allocation that starts with these bytes.
    Buffer(&'a [u8]),
}

#[derive(Clone, Copy, Debug)]
pub struct Launch<'a> {
    pub kernel: &'a str,
    /// Workgroups in x, y and z.
    pub grid: [u32; 3],
    /// Work-items of each workgroup in x, y and z.
    pub block: [u32; 3],
    pub dynamic_lds: u32,
    pub args: &'a [Argument<'a>],
}

#[derive(Clone, Debug)]
pub struct Finished {
    /// What each [`Argument::Buffer`] holds in the end, in order. Poison reads as garbage.
    pub buffers: Vec<Vec<u8>>,
    /// For each buffer, the offsets of the bytes that hold poison.
    pub poison: Vec<Vec<usize>>,
    /// For each buffer, the values that may have other bits than they do. Empty without [`Options::leeway`].
    pub inexact: Vec<Vec<Inexact>>,
    /// The work that counts towards [`Options::max_steps`].
    pub steps: u64,
}

/// A value in memory for which the IR allows several results.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Inexact {
    /// Its place in the buffer; at most 8 bytes.
    pub bytes: std::ops::Range<usize>,
    pub allowed: Allowed,
}

/// Runs one dispatch of a kernel of a verified module.
pub fn run(module: &Module, launch: &Launch<'_>, options: &Options) -> Result<Finished, Error> {
    dispatch::run(module, launch, options).map_err(|error| error.located(&module.places))
}

/// Why an instruction cannot be run. The wave adds the place.
struct Fault {
    kind: ErrorKind,
    message: String,
    lane: Option<usize>,
}

type Checked<T = ()> = Result<T, Fault>;

impl Fault {
    fn new(kind: ErrorKind, message: impl Into<String>) -> Fault {
        Fault { kind, message: message.into(), lane: None }
    }

    fn undefined(lane: usize, message: impl Into<String>) -> Fault {
        Fault { lane: Some(lane), ..Fault::new(ErrorKind::Invalid, message) }
    }
}

/// The lanes in a mask, lowest first.
fn lanes_of(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then_some(mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

/// Bits that a correct program does not depend on.
struct Garbage(u64);

impl Garbage {
    fn word(&mut self) -> u64 {
        self.0 = self.0.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(0x1405_7b7e_f767_814f);
        self.0 ^ self.0 >> 32
    }

    fn bytes(&mut self, size: usize) -> Vec<u8> {
        let mut bytes = vec![0; size];
        bytes.chunks_mut(8).for_each(|chunk| chunk.copy_from_slice(&self.word().to_le_bytes()[..chunk.len()]));
        bytes
    }
}
