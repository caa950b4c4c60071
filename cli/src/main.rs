//! The `wavelift` command line. Each command has a file, with its `Args` and its `run`.

mod compile;
mod disasm;
mod explain;
mod failure;
mod fuzz;
mod run;
mod source;
mod targets;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use failure::Failure;

/// A standalone AMDGPU machine-code backend
#[derive(Parser)]
#[command(name = "wavelift", version, after_help = "Exit status: 0 done, 1 refused or failed, 2 wrong usage.")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Compile(compile::Args),
    Run(run::Args),
    Explain(explain::Args),
    Disasm(disasm::Args),
    Fuzz(fuzz::Args),
    Targets(targets::Args),
}

fn main() -> ExitCode {
    let command = Cli::parse().command;
    let out = &mut BufWriter::new(io::stdout().lock());
    let result = match command {
        Command::Compile(args) => compile::run(&args, out),
        Command::Run(args) => run::run(&args, out),
        Command::Explain(args) => explain::run(&args, out),
        Command::Disasm(args) => disasm::run(&args, out),
        Command::Fuzz(args) => fuzz::run(&args, out),
        Command::Targets(args) => targets::run(&args, out),
    };
    match result.and(out.flush().map_err(Failure::from)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            // With standard error closed too, the exit status is all that can be said.
            let _ = writeln!(io::stderr(), "error: {failure}");
            ExitCode::FAILURE
        }
    }
}
