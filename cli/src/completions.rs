//! `wavelift completions`.

use std::io::Write;

use clap::builder::PossibleValuesParser;
use clap::{Arg, Command};
use clap_complete::Shell;
use wavelift::Target;

use crate::failure::Failure;

/// Print a script that completes wavelift's commands, flags and targets in a shell
#[derive(clap::Args)]
pub struct Args {
    shell: Shell,
}

pub fn run(args: &Args, command: Command, out: &mut impl Write) -> Result<(), Failure> {
    // The parser takes any target ID, so only here is there a list to choose from.
    let offer_targets = |arg: Arg| match arg.get_id().as_str() {
        "target" => arg.value_parser(PossibleValuesParser::new(Target::all().map(|target| target.processor()))),
        _ => arg,
    };
    let mut command = command.mut_subcommands(|subcommand| subcommand.mut_args(offer_targets));
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "wavelift", &mut script);
    Ok(out.write_all(&script)?)
}
