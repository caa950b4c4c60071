//! What the interpreter says that a case must leave in memory, and whether a run left that.

use std::fmt;

use wavelift_emu::{Argument, Launch};
use wavelift_ir::Error;
use wavelift_ir::interp::{self, Finished};

use crate::Case;

const INTERPRETER_STEPS: u64 = 200_000;

/// The results that the IR allows.
#[derive(Clone, Debug)]
pub struct Expected(Finished);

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

impl PartialEq for Expected {
    fn eq(&self, other: &Expected) -> bool {
        self.0.poison == other.0.poison && self.closest_to(other.buffers()) == other.buffers()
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
            max_steps: INTERPRETER_STEPS,
            ..wavelift::internal::interpreter_options(&case.target)
        };
        interp::run(&case.module, &launch, &options).map(Expected)
    }

    /// One of the allowed results.
    pub fn buffers(&self) -> &[Vec<u8>] {
        &self.0.buffers
    }

    /// The allowed result that differs from `found` only where that is wrong.
    pub fn closest_to(&self, found: &[Vec<u8>]) -> Vec<Vec<u8>> {
        let mut closest = self.0.buffers.clone();
        for ((closest, found), poison) in closest.iter_mut().zip(found).zip(&self.0.poison) {
            poison.iter().for_each(|&offset| closest[offset] = found[offset]);
        }
        closest
    }

    pub fn difference(&self, found: &[Vec<u8>]) -> Option<Difference> {
        self.closest_to(found).iter().zip(found).enumerate().find_map(|(buffer, (wanted, found))| {
            let offset = wanted.iter().zip(found).position(|(wanted, found)| wanted != found)? & !3;
            let word =
                |bytes: &[u8]| bytes[offset..].iter().take(4).rfold(0, |word, &byte| word << 8 | u32::from(byte));
            Some(Difference { buffer, offset, found: word(found), wanted: word(wanted) })
        })
    }
}
