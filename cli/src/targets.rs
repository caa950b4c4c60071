//! `wavelift targets`.

use std::io::Write;

use wavelift::Target;

use crate::failure::Failure;

/// List the processors that can be compiled for
#[derive(clap::Args)]
pub struct Args {
    /// Print a Markdown table of what each of them supports
    #[arg(long)]
    support: bool,
}

pub fn run(args: &Args, out: &mut impl Write) -> Result<(), Failure> {
    if args.support {
        return Ok(out.write_all(wavelift::internal::support_table().as_bytes())?);
    }
    for target in Target::all() {
        writeln!(out, "{:<9}{:<8}wave{}", target.to_string(), target.generation(), target.wave_size())?;
    }
    Ok(())
}
