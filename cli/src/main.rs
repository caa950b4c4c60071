//! The `wavelift` command line. Each command has a file, with its `Args` and its `run`.

mod bundle;
mod compile;
mod completions;
mod disasm;
mod explain;
mod failure;
mod files;
mod fuzz;
mod llc;
mod reduce;
mod run;
mod signals;
mod source;
mod targets;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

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
    Reduce(reduce::Args),
    Targets(targets::Args),
    Completions(completions::Args),
}

/// Freeing one large block, never touched, raises glibc's thresholds for giving memory back to the kernel (see
/// `mallopt(3)`). What one pass frees then serves the next without new page faults.
fn keep_freed_memory() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(16 << 20)));
}

fn main() -> ExitCode {
    keep_freed_memory();
    signals::survive_size_limit();
    let out = &mut BufWriter::new(io::stdout().lock());
    let result = match Cli::try_parse_from(llc::with_two_dashes(std::env::args_os())) {
        Ok(cli) => run(cli.command, out),
        Err(misuse) if misuse.use_stderr() => misuse.exit(),
        Err(help) => help.print().map_err(Failure::from),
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

fn run(command: Command, out: &mut impl Write) -> Result<(), Failure> {
    match command {
        Command::Compile(args) => compile::run(&args, out),
        Command::Run(args) => run::run(&args, out),
        Command::Explain(args) => explain::run(&args, out),
        Command::Disasm(args) => disasm::run(&args, out),
        Command::Fuzz(args) => fuzz::run(&args, out),
        Command::Reduce(args) => reduce::run(&args, out),
        Command::Targets(args) => targets::run(&args, out),
        Command::Completions(args) => completions::run(&args, Cli::command(), out),
    }
}
