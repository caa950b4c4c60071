//! `wavelift disasm`.

use std::io::Write;
use std::path::PathBuf;

use crate::bundle;
use crate::failure::Failure;
use crate::files::read_input;

/// Print a code object's instructions as text that llvm-mc assembles to the same bytes
#[derive(clap::Args)]
pub struct Args {
    /// A code object, a relocatable object or an offload bundle, or - for standard input
    file: PathBuf,
    /// Which code object of a bundle
    #[arg(long, value_name = "ID")]
    target: Option<String>,
}

pub fn run(args: &Args, out: &mut impl Write) -> Result<(), Failure> {
    let file = read_input(&args.file)?;
    let object = bundle::pick(&file, args.target.as_deref()).map_err(|error| Failure::in_file(&args.file, error))?;
    let text = wavelift_emu::disassemble(object).map_err(|error| Failure::in_file(&args.file, error))?;
    Ok(out.write_all(text.as_bytes())?)
}
