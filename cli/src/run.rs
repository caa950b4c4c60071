//! `wavelift run`.

use std::io::Write;
use std::path::PathBuf;

use serde_json::json;
use wavelift_emu::{Approximation, Error, LaunchFile, Mismatch, Settings};

use crate::failure::{Failure, read_input};

/// Run a kernel in the emulator, and check what it writes
#[derive(clap::Args)]
pub struct Args {
    /// A code object from any compiler, or - for standard input
    file: PathBuf,
    /// The launch file: the kernel's name, the grid, the arguments and the expected outputs
    #[arg(long, value_name = "JSON")]
    launch: PathBuf,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// What rcp, rsq, sqrt, exp, log, sin and cos return within their error bound: nearest, highest, lowest, or a
    /// number that seeds a mixture
    #[arg(long, value_name = "CHOICE", default_value = "nearest", value_parser = approximation)]
    approximate: Approximation,
    /// Where AMD's documents disagree on what an instruction does, take the reading that LLVM does not
    #[arg(long)]
    other_reading: bool,
    /// Sum dot products and matrix instructions without the hardware's truncation
    #[arg(long)]
    exact_sums: bool,
    /// Stop after this many instructions, summed over waves
    #[arg(long, value_name = "N", default_value_t = Settings::default().step_limit)]
    step_limit: u64,
    /// Scratch for each work-item beyond the fixed size, if the kernel has a dynamic stack
    #[arg(long, value_name = "BYTES", default_value_t = Settings::default().dynamic_stack)]
    dynamic_stack: u32,
}

fn approximation(word: &str) -> Result<Approximation, &'static str> {
    match word {
        "nearest" => Ok(Approximation::Nearest),
        "highest" => Ok(Approximation::Highest),
        "lowest" => Ok(Approximation::Lowest),
        _ => word.parse().map(Approximation::Seeded).or(Err("expected nearest, highest, lowest or a number")),
    }
}

/// How a launch that fitted its kernel ended.
#[derive(Default)]
struct Verdict {
    /// What stopped it early.
    fault: Option<String>,
    mismatches: Vec<Mismatch>,
    /// The emulator's instructions and cycles.
    counts: Option<(u64, u64)>,
}

pub fn run(args: &Args, out: &mut impl Write) -> Result<(), Failure> {
    let input = read_input(&args.file)?;
    let file = LaunchFile::read(&args.launch).map_err(|error| Failure::in_file(&args.launch, error))?;
    let verdict = emulate(args, &input, &file)?;
    report(args, &file, &verdict, out)
}

fn emulate(args: &Args, code_object: &[u8], file: &LaunchFile) -> Result<Verdict, Failure> {
    let Args { approximate: approximation, other_reading, exact_sums, step_limit, dynamic_stack, .. } = *args;
    let settings = Settings { approximation, other_reading, exact_sums, step_limit, dynamic_stack };
    match wavelift_emu::run(code_object, &file.launch, &settings) {
        Ok(outcome) => Ok(Verdict {
            fault: None,
            mismatches: file.check(&outcome.buffers),
            counts: Some((outcome.instructions, outcome.cycles)),
        }),
        Err(Error::Fault(fault)) => Ok(Verdict { fault: Some(fault.to_string()), ..Verdict::default() }),
        Err(error @ Error::Launch(_)) => Err(Failure::in_file(&args.launch, error)),
        Err(error @ Error::CodeObject(_)) => Err(Failure::in_file(&args.file, error)),
    }
}

fn report(args: &Args, file: &LaunchFile, verdict: &Verdict, out: &mut impl Write) -> Result<(), Failure> {
    let Verdict { fault, mismatches, counts } = verdict;
    let kernel = &file.launch.kernel;
    let passed = fault.is_none() && mismatches.is_empty();
    if args.json {
        let (instructions, cycles) = counts.unzip();
        let document = json!({
            "passed": passed,
            "kernel": kernel,
            "instructions": instructions,
            "cycles": cycles,
            "mismatches": mismatches,
            "fault": fault,
        });
        writeln!(out, "{document}")?;
    } else if passed {
        let checked = file.expectations();
        write!(out, "{kernel}: passed, {checked} buffer{} checked", if checked == 1 { "" } else { "s" })?;
        if let Some((instructions, cycles)) = counts {
            write!(out, ", {instructions} instructions, {cycles} modelled cycles")?;
        }
        writeln!(out)?;
    }
    let wrong = mismatches.iter().map(|mismatch| format!("kernel {kernel}, {mismatch}"));
    let problems: Vec<String> = fault.iter().cloned().chain(wrong).collect();
    if passed { Ok(()) } else { Err(Failure(problems.join("\nerror: "))) }
}
