//! LLVM IR text to and from wavelift's IR. `docs/llvm-input.md` says what is accepted.

mod names;
mod read;
mod write;

use wavelift_ir::{Error, FpMode, Module};

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Fills in whatever a function does not say of its own mode.
    pub default_mode: FpMode,
    /// Read `!dbg`, which is otherwise skipped.
    pub debug_info: bool,
}

/// Reads LLVM IR text. `file_name` is for messages. The result has not been verified.
pub fn parse(text: &str, file_name: &str, options: &Options) -> Result<Module, Error> {
    read::read(text, file_name, options)
}

/// Writes a verified module as text for LLVM 22. What LLVM would give another meaning, such as a change of denormal
/// mode within a function, is an error.
pub fn write(module: &Module) -> Result<String, Error> {
    write::write(module).map_err(|error| error.located(&module.places))
}
