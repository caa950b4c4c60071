//! `wavelift fuzz`.

use std::io::{self, IsTerminal, Write};
use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde_json::json;
use wavelift::Target;
use wavelift_fuzz::{Campaign, Summary};

use crate::failure::Failure;

/// Compare compiled random kernels, run in the emulator, with the IR interpreter
#[derive(clap::Args)]
pub struct Args {
    /// One program is made from each seed from A up to, but not including, B
    #[arg(long, value_name = "A..B", default_value = "0..1000", value_parser = seeds)]
    seeds: Range<u64>,
    /// Only this processor or target ID. Otherwise the seeds take turns at each architecture and wave size
    #[arg(long)]
    target: Option<String>,
    /// Features of that target, such as +wavefrontsize64
    #[arg(long, value_name = "LIST", requires = "target", allow_hyphen_values = true)]
    features: Option<String>,
    /// Start no program after this long
    #[arg(long, value_name = "SECONDS")]
    time: Option<u64>,
    /// Threads [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Where each reduced finding gets a folder
    #[arg(long, value_name = "FOLDER", default_value = "findings")]
    findings: PathBuf,
    /// Reduce and save this many findings of each cause
    #[arg(long, value_name = "N", default_value_t = 3)]
    save: usize,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
}

fn seeds(text: &str) -> Result<Range<u64>, &'static str> {
    let range = text.split_once("..").and_then(|(start, end)| Some(start.parse().ok()?..end.parse().ok()?));
    range.filter(|range| !range.is_empty()).ok_or("expected two numbers, the first the smaller, as in 0..1000")
}

pub fn run(args: &Args, out: &mut impl Write) -> Result<(), Failure> {
    let targets = match &args.target {
        Some(id) => vec![id.parse::<Target>()?.with_features(args.features.as_deref().unwrap_or(""))?],
        None => wavelift_fuzz::targets(),
    };
    let campaign = Campaign {
        seeds: args.seeds.clone(),
        targets,
        time: args.time.map(Duration::from_secs),
        threads: args.jobs.or(std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get),
        findings: args.findings.clone(),
        saved_per_cause: args.save,
    };
    let (start, shows_progress) = (Instant::now(), io::stderr().is_terminal());
    let summary = campaign.run(&|summary| {
        if shows_progress && summary.programs.is_multiple_of(16) {
            let total = args.seeds.end - args.seeds.start;
            let _ = write!(io::stderr(), "{} of {total} programs, {} wrong\r", summary.programs, summary.wrong());
        }
    });
    if shows_progress {
        let _ = write!(io::stderr(), "\x1b[K");
    }
    let summary = summary.map_err(|error| Failure::in_file(&args.findings, error))?;
    let print = if args.json { print_json } else { print_text };
    print(&summary, start.elapsed().as_secs_f64(), out)?;
    match summary.wrong() {
        0 => Ok(()),
        wrong => Err(Failure(format!("wavelift failed on {wrong} of {} programs", summary.programs))),
    }
}

fn print_json(summary: &Summary, seconds: f64, out: &mut dyn Write) -> io::Result<()> {
    let findings = summary.findings.iter().flat_map(|(cause, alike)| {
        alike.iter().map(move |finding| {
            json!({
                "cause": cause,
                "seed": finding.seed,
                "target": finding.target.to_string(),
                "wave_size": finding.target.wave_size(),
                "message": finding.message,
                "folder": finding.folder.as_ref().map(|folder| folder.to_string_lossy()),
            })
        })
    });
    let document = json!({
        "programs": summary.programs,
        "compared": summary.compared,
        "compared_with_llvm": 0,
        "wavelift_wrong": summary.wrong(),
        "llvm_wrong": 0,
        "instructions": summary.instructions,
        "seconds": seconds,
        "findings": findings.collect::<Vec<_>>(),
    });
    writeln!(out, "{document}")
}

fn print_text(summary: &Summary, seconds: f64, out: &mut dyn Write) -> io::Result<()> {
    for (cause, alike) in &summary.findings {
        writeln!(out, "{} times: {cause}", alike.len())?;
        for (_, finding) in alike.iter().enumerate().filter(|(index, finding)| *index < 5 || finding.folder.is_some()) {
            let saved = finding.folder.as_ref().map(|folder| format!(" ({})", folder.display())).unwrap_or_default();
            let (target, lanes) = (finding.target, finding.target.wave_size());
            writeln!(out, "  seed {}, {target}, wave{lanes}: {}{saved}", finding.seed, finding.message)?;
        }
    }
    for (reason, (seed, count)) in &summary.undefined {
        writeln!(out, "{count} not compared, first seed {seed}: {reason}")?;
    }
    let Summary { programs, compared, instructions, .. } = summary;
    writeln!(
        out,
        "{programs} programs of {} IR instructions on average in {seconds:.1} s; \
         {compared} compared with the interpreter, none with LLVM; {} wrong",
        instructions / programs.max(&1),
        summary.wrong()
    )
}
