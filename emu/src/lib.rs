//! A strict emulator for AMDGPU code objects.
//!
//! It loads a code object as ROCm does, runs a [`Launch`] with exact floating point, and stops at the first thing that
//! the hardware would not forgive: a missing wait or hazard fix, a register that the wave does not own, an access
//! outside an allocation.
//!
//! ```no_run
//! use wavelift_emu::{LaunchFile, Settings, run};
//!
//! let file = LaunchFile::read("launch.json".as_ref())?;
//! let outcome = run(&std::fs::read("kernel.hsaco")?, &file.launch, &Settings::default())?;
//! assert_eq!(file.check(&outcome.buffers), []);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod check;
mod cycles;
mod disassemble;
mod dispatch;
mod endless;
mod error;
mod exec;
mod float;
mod garbage;
mod launch;
mod load;
mod memory;
mod program;
mod semantics;
mod start;
mod wave;

pub use disassemble::disassemble;
pub use error::{Error, Fault, FaultKind};
pub use float::Approximation;
pub use launch::{Argument, Launch, LaunchFile, LaunchFileError, Mismatch};
pub use load::{CodeObject, SourceLine};

/// The choices that the hardware or the runtime would make.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings {
    pub approximation: Approximation,
    /// Where AMD's documents and models disagree on what an instruction does, takes the reading that LLVM does not.
    /// Code that claims to be exact must give the same results both ways.
    pub other_reading: bool,
    /// Dot products and matrix instructions sum without the hardware's truncation, and keep denormals. This is for
    /// comparing with references that assume so; no GPU is known to compute that way.
    pub exact_sums: bool,
    /// The most instructions that all waves together may run.
    pub step_limit: u64,
    /// Bytes of scratch that each lane gets beyond the fixed size, if the kernel has a dynamic stack.
    pub dynamic_stack: u32,
    /// Fill in [`Outcome::trace`].
    pub trace: bool,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            approximation: Approximation::Nearest,
            other_reading: false,
            exact_sums: false,
            step_limit: 100_000_000,
            dynamic_stack: 16 << 10,
            trace: false,
        }
    }
}

/// The end of a run in which nothing illegal happened.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// The final content of each [`Argument::Buffer`], in order.
    pub buffers: Vec<Vec<u8>>,
    /// Instructions executed, summed over waves. A VOPD pair is one; `s_delay_alu` and `s_clause` are none.
    pub instructions: u64,
    /// The cycle model's count, summed over waves. It ranks code, and is no time.
    pub cycles: u64,
    /// The opcode of each instruction that was executed at least once.
    pub opcodes: Vec<wavelift_isa::Op>,
    /// What the first wave ran, if [`Settings::trace`] asks.
    pub trace: Vec<Executed>,
}

/// One run of one instruction.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Executed {
    pub address: u64,
    pub text: String,
    /// When the cycle model issued it.
    pub cycle: u64,
}

/// Loads a code object and runs one launch.
pub fn run(code_object: &[u8], launch: &Launch, settings: &Settings) -> Result<Outcome, Error> {
    CodeObject::load(code_object)?.run(launch, settings)
}
