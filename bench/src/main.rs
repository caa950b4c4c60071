//! Measures how fast wavelift compiles. Each command has a file, with its `Args` and its `run`.

mod builder;
mod folder;
mod measure;
mod plot;
mod scaling;
mod shapes;

use std::io;
use std::process::ExitCode;

use clap::Parser;

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// Measure how fast wavelift compiles. Build with --release first
#[derive(Parser)]
enum Command {
    Folder(folder::Args),
    Scaling(scaling::Args),
    Builder(builder::Args),
}

fn main() -> ExitCode {
    let out = &mut io::stdout().lock();
    let result = match Command::parse() {
        Command::Folder(args) => folder::run(&args, out),
        Command::Scaling(args) => scaling::run(&args, out),
        Command::Builder(args) => builder::run(&args, out),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
