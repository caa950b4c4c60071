//! Checks the emulator's cycle model against `llvm-mca`: do they agree on which of two builds of a kernel is faster?
//!
//! Two compilers unroll differently, so one trip of a loop says little. Each judge is given all that the first wave
//! runs, from its first entry into its hottest loop until it last leaves that.

use std::collections::HashMap;
use std::error::Error;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use clap::Parser;
use wavelift_emu::{CodeObject, Executed, LaunchFile, Settings};

type Outcome<T> = Result<T, Box<dyn Error>>;

/// Compare the emulator's cycle model with llvm-mca on the hottest loop of each kernel
#[derive(Parser)]
struct Args {
    /// For each kernel: a launch file, then two code objects
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// LLVM's machine code analyser
    #[arg(long, default_value = "llvm-mca-22")]
    mca: PathBuf,
}

/// The stretch that holds every run of the instructions that run most often. None without a loop.
fn hottest_loop(trace: &[Executed]) -> Option<&[Executed]> {
    let mut runs = HashMap::<u64, u32>::new();
    trace.iter().for_each(|step| *runs.entry(step.address).or_default() += 1);
    let most = runs.values().copied().max().filter(|&most| most > 1)?;
    let is_hot = |step: &Executed| runs[&step.address] == most;
    Some(&trace[trace.iter().position(is_hot)?..=trace.iter().rposition(is_hot)?])
}

/// The cycles of the hottest loop by the emulator's model and by `llvm-mca`.
fn judge(mca: &Path, launch: &LaunchFile, file: &Path) -> Outcome<Option<[u64; 2]>> {
    let object = CodeObject::load(&std::fs::read(file)?)?;
    let trace = object.run(&launch.launch, &Settings { trace: true, ..Settings::default() })?.trace;
    let Some(steps @ [first, .., last]) = hottest_loop(&trace) else { return Ok(None) };
    let mut listing = tempfile::NamedTempFile::new()?;
    // The model does not count these hints either.
    let counted =
        steps.iter().filter(|step| !["s_delay_alu", "s_clause"].iter().any(|hint| step.text.starts_with(hint)));
    listing.write_all(counted.flat_map(|step| [&step.text, "\n"]).collect::<String>().as_bytes())?;
    let output = Command::new(mca)
        .args(["-mtriple=amdgcn-amd-amdhsa", "-iterations=1", "-all-views=false", "-summary-view", "-mcpu"])
        .args([object.target().processor.name.as_ref(), listing.path()])
        .output()
        .map_err(|error| format!("{}: {error}", mca.display()))?;
    let report = String::from_utf8_lossy(&output.stdout);
    let total = report.lines().find_map(|line| line.strip_prefix("Total Cycles:"));
    let total = total.ok_or_else(|| String::from_utf8_lossy(&output.stderr).into_owned())?;
    Ok(Some([last.cycle + 1 - first.cycle, total.trim().parse()?]))
}

fn run(args: &Args, out: &mut impl Write) -> Outcome<()> {
    let (kernels, []) = args.files.as_chunks::<3>() else { return Err("files come in threes".into()) };
    let (mut compared, mut agreed) = (0, 0);
    writeln!(out, "first over second:  model  llvm-mca")?;
    for [launch, first, second] in kernels {
        let launch = LaunchFile::read(launch)?;
        let (Some(a), Some(b)) = (judge(&args.mca, &launch, first)?, judge(&args.mca, &launch, second)?) else {
            continue;
        };
        let [model, mca] = [0, 1].map(|index| a[index] as f64 / b[index] as f64);
        writeln!(out, "{model:>25.3}{mca:>10.3}  {}", first.display())?;
        compared += 1;
        agreed += u32::from(a[0].cmp(&b[0]) == a[1].cmp(&b[1]));
    }
    Ok(writeln!(out, "they agree on {agreed} of the {compared} kernels that have a loop in both builds")?)
}

fn main() -> ExitCode {
    match run(&Args::parse(), &mut io::stdout().lock()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
