//! Why a run did not reach its end.

use std::fmt;

use crate::SourceLine;

/// Why a run did not reach its end.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The ROCm loader would refuse the file.
    #[error("not a loadable AMDGPU code object: {0}")]
    CodeObject(String),
    #[error("the launch does not fit the kernel: {0}")]
    Launch(String),
    #[error("{0}")]
    Fault(Box<Fault>),
}

impl From<object::Error> for Error {
    fn from(error: object::Error) -> Error {
        Error::CodeObject(format!("{error}; is the file truncated?"))
    }
}

/// The kinds of thing that a running kernel must not do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    /// A result of a memory access is used or overwritten before the wait for it.
    MissingWait,
    /// Wait states or a workaround are missing between two instructions.
    Hazard,
    /// A register that the wave does not own.
    Register,
    /// An access outside an allocation, a misaligned one, or a store to read-only memory.
    Memory,
    /// Bytes that do not decode, or an instruction that the emulator does not implement.
    Instruction,
    Trap,
    /// Waves wait at a barrier that the others never reach.
    Deadlock,
    /// The steps ran out, or a loop was found that never ends.
    StepLimit,
}

/// Something illegal that a wave did, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub kind: FaultKind,
    pub message: String,
    pub kernel: String,
    /// The instruction's address in the code object.
    pub pc: u64,
    /// The instruction as assembly text.
    pub instruction: String,
    /// If the code object has debug information: its line, and then that of each inlined call that leads to it.
    pub source: Vec<SourceLine>,
    pub workgroup: [u32; 3],
    /// The wave's number within its workgroup.
    pub wave: u32,
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Fault { message, kernel, pc, instruction, source, workgroup, wave, .. } = self;
        let kernel = kernel.escape_debug();
        write!(out, "kernel {kernel}, pc {pc:#x}, `{instruction}`: {message} (workgroup {workgroup:?}, wave {wave})")?;
        for (depth, line) in source.iter().enumerate() {
            write!(out, "\n  {} {line}", if depth == 0 { "at" } else { "inlined at" })?;
            line.function.iter().try_for_each(|function| write!(out, " in {}", function.escape_debug()))?;
        }
        Ok(())
    }
}

/// A fault that does not know its place yet.
#[derive(Debug)]
pub(crate) struct Violation {
    pub kind: FaultKind,
    pub message: String,
}

pub(crate) type Checked<T = ()> = Result<T, Box<Violation>>;

impl FaultKind {
    #[cold]
    pub(crate) fn raise<T>(self, message: impl Into<String>) -> Checked<T> {
        Err(Box::new(Violation { kind: self, message: message.into() }))
    }
}
