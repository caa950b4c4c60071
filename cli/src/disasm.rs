//! `wavelift disasm`.

use std::io::Write;
use std::path::PathBuf;

use crate::failure::{Failure, read_input};

/// Print a code object's instructions as text that llvm-mc assembles to the same bytes
#[derive(clap::Args)]
pub struct Args {
    /// A code object or a relocatable object, or - for standard input
    file: PathBuf,
}

pub fn run(args: &Args, out: &mut impl Write) -> Result<(), Failure> {
    let text =
        wavelift_emu::disassemble(&read_input(&args.file)?).map_err(|error| Failure::in_file(&args.file, error))?;
    Ok(out.write_all(text.as_bytes())?)
}
