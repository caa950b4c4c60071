//! `wavelift fuzz`.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Value, json};
use wavelift::Target;
use wavelift_fuzz::{Campaign, Cause, Finding, Group, Llvm, Summary, Tally};

use crate::failure::Failure;
use crate::signals::interrupt_flag;

/// How many names of what was never reached the text gives. The JSON gives all.
const NAMES_SHOWN: usize = 8;

/// Run random kernels in the IR interpreter, and wavelift's and LLVM's code for them in the emulator
#[derive(clap::Args)]
pub struct Args {
    /// One program is made from each seed from A up to, but not including, B [default: 0..1000, or no end with --time]
    #[arg(long, value_name = "A..B", value_parser = seeds)]
    seeds: Option<Range<u64>>,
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
    /// The build of LLVM to compare with [default: llc-22 or llc]
    #[arg(long, value_name = "PATH")]
    llc: Option<PathBuf>,
    /// Compare only wavelift's code with the interpreter, which is much quicker
    #[arg(long, conflicts_with = "llc")]
    no_llvm: bool,
    /// Where each saved finding gets a folder
    #[arg(long, value_name = "FOLDER", default_value = "findings")]
    findings: PathBuf,
    /// Save this many findings of each cause. With 0, none is reduced either
    #[arg(long, value_name = "N", default_value_t = 2)]
    save: usize,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
}

fn seeds(text: &str) -> Result<Range<u64>, &'static str> {
    let range = text.split_once("..").and_then(|(start, end)| Some(start.parse().ok()?..end.parse().ok()?));
    range.filter(|range| !range.is_empty()).ok_or("expected two numbers, the first the smaller, as in 0..1000")
}

struct Report {
    summary: Summary,
    targets: Vec<Target>,
    llvm_version: Option<String>,
    seconds: f64,
    is_interrupted: bool,
}

pub fn run(args: &Args, out: &mut impl Write) -> Result<(), Failure> {
    let targets = match &args.target {
        Some(id) => vec![id.parse::<Target>()?.with_features(args.features.as_deref().unwrap_or(""))?],
        None => wavelift_fuzz::targets(),
    };
    let stop = interrupt_flag()?;
    let llvm = match (!args.no_llvm).then(|| Llvm::find(args.llc.as_deref(), stop.clone())).transpose() {
        Err(problem) if args.llc.is_some() => return Err(Failure(problem)),
        found => found.unwrap_or_else(|problem| {
            _ = writeln!(io::stderr(), "note: LLVM was not found, so programs are compared two ways ({problem})");
            None
        }),
    };
    let llvm_version = llvm.as_ref().map(|llvm| llvm.version.clone());
    let seeds = args.seeds.clone().unwrap_or(0..if args.time.is_some() { u64::MAX } else { 1000 });
    let campaign = Campaign {
        seeds: seeds.clone(),
        targets: targets.clone(),
        time: args.time.map(Duration::from_secs),
        threads: args.jobs.or(std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get),
        llvm,
        findings: args.findings.clone(),
        saved_per_cause: args.save,
        stop: stop.clone(),
    };

    const STEPS: u64 = 1000;
    let style = ProgressStyle::with_template("{elapsed_precise} {bar:20} {percent:>3}% {wide_msg}");
    let (start, bar) = (Instant::now(), ProgressBar::new(STEPS).with_style(style.expect("the template is valid")));
    let summary = campaign.run(&mut |Summary { programs, wavelift, llvm, .. }| {
        let of_time = args.time.map_or(0.0, |time| start.elapsed().as_secs_f64() / time as f64);
        bar.set_position((of_time.max(*programs as f64 / (seeds.end - seeds.start) as f64) * STEPS as f64) as u64);
        bar.set_message(format!("{programs} programs; wavelift wrong {}, LLVM wrong {}", wavelift.wrong, llvm.wrong));
    });
    bar.finish_and_clear();

    let summary = summary.map_err(|error| Failure::in_file(&args.findings, error))?;
    let (seconds, is_interrupted) = (start.elapsed().as_secs_f64(), stop.load(Ordering::Relaxed));
    let report = Report { summary, targets, llvm_version, seconds, is_interrupted };
    if args.json { writeln!(out, "{}", report.json()) } else { report.print(out) }?;
    match report.summary.wavelift.wrong {
        0 => Ok(()),
        wrong => Err(Failure(format!("wavelift failed on {wrong} of {} programs", report.summary.programs))),
    }
}

fn unreached(names: &[(String, bool)]) -> Vec<&str> {
    names.iter().filter(|(_, is_reached)| !is_reached).map(|(name, _)| name.as_str()).collect()
}

impl Report {
    fn json(&self) -> Value {
        let Summary { programs, wavelift, llvm, groups, reached } = &self.summary;
        let example = |finding: &Finding| {
            json!({
                "seed": finding.seed,
                "target": finding.target.to_string(),
                "wave_size": finding.target.wave_size(),
                "message": finding.message,
                "folder": finding.folder.as_ref().map(|folder| folder.to_string_lossy()),
                "reduced": finding.is_reduced,
            })
        };
        let group = |(cause, group): (&Cause, &Group)| {
            json!({
                "backend": cause.backend,
                "symptom": cause.symptom,
                "signature": cause.signature,
                "count": group.count,
                "presumed": group.presumed,
                "examples": group.examples.iter().map(example).collect::<Value>(),
            })
        };
        let reasons = |tally: &Tally| -> Value {
            let reason = |(reason, (count, seed))| json!({"reason": reason, "count": count, "seed": seed});
            tally.not_compared.iter().map(|(text, &numbers)| reason((text, numbers))).collect()
        };
        json!({
            "programs": programs,
            "compared": wavelift.compared(),
            "compared_with_llvm": llvm.compared(),
            "wavelift_wrong": wavelift.wrong,
            "llvm_wrong": llvm.wrong,
            "median_size": wavelift.median_size(),
            "median_size_with_llvm": llvm.median_size(),
            "not_compared": reasons(wavelift),
            "not_compared_with_llvm": reasons(llvm),
            "findings": groups.iter().map(group).collect::<Value>(),
            "unreached_opcodes": unreached(&reached.opcodes(&self.targets)),
            "unreached_rules": unreached(&reached.rules()),
            "llvm_version": self.llvm_version,
            "seconds": self.seconds,
            "interrupted": self.is_interrupted,
        })
    }

    fn print(&self, out: &mut impl Write) -> io::Result<()> {
        let Summary { programs, wavelift, llvm, groups, reached } = &self.summary;
        groups.iter().try_for_each(|(cause, group)| print_group(cause, group, out))?;
        let ending = if self.is_interrupted { ", until interrupted" } else { "" };
        writeln!(out, "{programs} programs in {:.1} s{ending}", self.seconds)?;
        self.print_tally("wavelift", wavelift, out)?;
        match &self.llvm_version {
            Some(version) => self.print_tally(&format!("LLVM {version}"), llvm, out)?,
            None => writeln!(out, "LLVM: not used")?,
        }
        for (what, names) in [("selection rules", reached.rules()), ("opcodes", reached.opcodes(&self.targets))] {
            let unreached = unreached(&names);
            write!(out, "{what}: {} of {} reached", names.len() - unreached.len(), names.len())?;
            match unreached.split_at(unreached.len().min(NAMES_SHOWN)) {
                ([], _) => writeln!(out)?,
                (shown, []) => writeln!(out, "; never {}", shown.join(", "))?,
                (shown, rest) => {
                    writeln!(out, "; never {} and {} more (--json lists all)", shown.join(", "), rest.len())?
                }
            }
        }
        Ok(())
    }

    fn print_tally(&self, name: &str, tally: &Tally, out: &mut impl Write) -> io::Result<()> {
        let (wrong, compared, median) = (tally.wrong, tally.compared(), tally.median_size());
        let rate = compared as f64 / self.seconds;
        writeln!(
            out,
            "{name}: {wrong} wrong; {compared} compared, {rate:.0} a second, median {median} IR instructions"
        )?;
        for (reason, (count, seed)) in &tally.not_compared {
            writeln!(out, "  {count} not compared, such as seed {seed}: {reason}")?;
        }
        Ok(())
    }
}

fn print_group(cause: &Cause, group: &Group, out: &mut impl Write) -> io::Result<()> {
    write!(out, "{}, {} of: {}", cause.backend, group.count, cause.symptom)?;
    if let Some(signature) = &cause.signature {
        write!(out, " from {}", signature.iter().map(String::as_str).collect::<Vec<_>>().join(", "))?;
    }
    if group.presumed > 0 {
        write!(out, " ({} presumed, not reduced)", group.presumed)?;
    }
    writeln!(out)?;
    for Finding { seed, target, message, folder, is_reduced } in &group.examples {
        let state = if *is_reduced { "reduced" } else { "saved" };
        let saved = folder.as_ref().map(|folder| format!(" ({state} in {})", folder.display())).unwrap_or_default();
        writeln!(out, "  seed {seed}, {target}, wave{}: {message}{saved}", target.wave_size())?;
    }
    Ok(())
}
