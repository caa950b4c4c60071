//! What the interpreter says that a case must leave in memory, and whether a run left that.

use std::fmt;

use wavelift_emu::{Argument, Launch};
use wavelift_ir::Error;
use wavelift_ir::interp::{self, Finished, Inexact};

use crate::Case;

/// The results that the IR allows.
#[derive(Clone, Debug)]
pub struct Expected(Finished);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Certainty {
    Exact,
    /// One of a few values, any NaN, or within an error bound.
    Inexact,
    Poison,
}

/// The first word of a run's buffers that the IR does not allow.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    pub buffer: usize,
    /// In bytes.
    pub offset: usize,
    pub found: u32,
    pub wanted: u32,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Difference { buffer, offset, found, wanted } = self;
        write!(f, "word {} of buffer {buffer} is {found:#x}, not {wanted:#x}", offset / 4)
    }
}

fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte))
}

fn buffers_of(launch: &Launch) -> impl Iterator<Item = &Vec<u8>> {
    launch.args.iter().filter_map(|argument| match argument {
        Argument::Buffer(bytes) => Some(bytes),
        Argument::Value(_) => None,
    })
}

impl PartialEq for Expected {
    fn eq(&self, other: &Expected) -> bool {
        self.0.inexact == other.0.inexact
            && self.0.poison == other.0.poison
            && self.difference(other.buffers()).is_none()
    }
}

impl Expected {
    /// Interprets the case. `seed` chooses the garbage in `undef` and in memory that was never written.
    pub fn of(case: &Case, seed: u64) -> Result<Expected, Error> {
        let Launch { ref kernel, grid, block, dynamic_lds, ref args } = case.launch;
        let args = args.iter().map(|argument| match argument {
            Argument::Value(bytes) => interp::Argument::Value(bytes),
            Argument::Buffer(bytes) => interp::Argument::Buffer(bytes),
        });
        let launch = interp::Launch { kernel, grid, block, dynamic_lds, args: &args.collect::<Vec<_>>() };
        let options = interp::Options {
            seed,
            max_steps: case.max_steps,
            leeway: true,
            ..wavelift::internal::interpreter_options(&case.target)
        };
        interp::run(&case.module, &launch, &options).map(Expected)
    }

    pub(crate) fn steps(&self) -> u64 {
        self.0.steps
    }

    /// One of the allowed results.
    pub fn buffers(&self) -> &[Vec<u8>] {
        &self.0.buffers
    }

    /// For each 4-byte word that the kernel changed from the launch's, how closely it is checked.
    pub fn stored_words(&self, launch: &Launch) -> Vec<Certainty> {
        let mut stored = Vec::new();
        for (buffer, (before, after)) in buffers_of(launch).zip(self.buffers()).enumerate() {
            let changed =
                before.chunks(4).zip(after.chunks(4)).map(|(old, new)| (old != new).then_some(Certainty::Exact));
            let mut words: Vec<_> = changed.collect();
            let inexact = self.0.inexact[buffer].iter().flat_map(|value| value.bytes.clone());
            inexact.for_each(|offset| words[offset / 4] = Some(Certainty::Inexact));
            self.0.poison[buffer].iter().for_each(|offset| words[offset / 4] = Some(Certainty::Poison));
            stored.extend(words.into_iter().flatten());
        }
        stored
    }

    pub(crate) fn changes_nothing(&self, launch: &Launch) -> bool {
        buffers_of(launch).eq(self.buffers()) && self.stored_words(launch).is_empty()
    }

    pub(crate) fn stores_only_poison(&self, launch: &Launch) -> bool {
        let has_poison = self.0.poison.iter().any(|offsets| !offsets.is_empty());
        has_poison && self.stored_words(launch).iter().all(|&word| word == Certainty::Poison)
    }

    /// The allowed result that differs from `found` only where that is wrong.
    pub fn closest_to(&self, found: &[Vec<u8>]) -> Vec<Vec<u8>> {
        let mut closest = self.0.buffers.clone();
        assert!(closest.iter().map(Vec::len).eq(found.iter().map(Vec::len)), "the buffers are of another launch");
        for (buffer, (closest, found)) in closest.iter_mut().zip(found).enumerate() {
            self.0.poison[buffer].iter().for_each(|&offset| closest[offset] = found[offset]);
            for Inexact { bytes, allowed } in &self.0.inexact[buffer] {
                if allowed.contains(little_endian(&found[bytes.clone()])) {
                    closest[bytes.clone()].copy_from_slice(&found[bytes.clone()]);
                }
            }
        }
        closest
    }

    pub fn difference(&self, found: &[Vec<u8>]) -> Option<Difference> {
        self.closest_to(found).iter().zip(found).enumerate().find_map(|(buffer, (wanted, found))| {
            let offset = wanted.iter().zip(found).position(|(wanted, found)| wanted != found)? & !3;
            let word = |bytes: &[u8]| little_endian(&bytes[offset..bytes.len().min(offset + 4)]) as u32;
            Some(Difference { buffer, offset, found: word(found), wanted: word(wanted) })
        })
    }
}
