//! `wavelift-bench folder`.

use std::io::Write;
use std::path::{Path, PathBuf};

use wavelift::{Compiler, Options};

use crate::measure::{EMPTY_KERNEL, Llvm, Passes, Settings, counted};
use crate::{Outcome, plot};

/// Time the library and the command beside llc -O3 and -O0, from LLVM IR text to machine code
#[derive(clap::Args)]
pub struct Args {
    /// Every .ll file under this folder is compiled
    folder: PathBuf,
    /// LLVM's optimizer, to run with -O2 before llc -O3 and count with it. Unoptimized IR, such as tinygrad's, needs it
    #[arg(long, num_args = 0..=1, default_missing_value = "opt-22", require_equals = true)]
    opt: Option<PathBuf>,
    /// The wavelift command [default: the one beside this program]
    #[arg(long)]
    wavelift: Option<PathBuf>,
    /// Where to write a plot of time against kernel size, as SVG
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// Run no other program, as under a profiler
    #[arg(long, conflicts_with_all = ["opt", "wavelift", "plot"])]
    library_only: bool,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    llvm: Llvm,
}

const COMPILERS: [&str; 4] = ["library", "command", "llc -O0", "llc -O3"];

/// What one file took.
#[derive(Default)]
struct Row {
    /// In wavelift's output.
    instructions: u32,
    /// By a `Compiler` that has compiled the file before. The reader's are left out.
    allocations: u64,
    passes: Passes,
    /// For each of [`COMPILERS`] that ran.
    times: Vec<f64>,
}

struct Bench<'a> {
    args: &'a Args,
    wavelift: PathBuf,
    scratch: tempfile::TempDir,
    compiler: Compiler,
}

impl Bench<'_> {
    fn measure(&mut self, input: &Path) -> Outcome<Row> {
        let (settings, text, name) = (&self.args.settings, std::fs::read(input)?, input.to_string_lossy());
        let (passes, instructions) = settings.time_passes(&mut self.compiler, &text, &name)?;
        let (module, target) = settings.read(&text, &name)?;
        let (_, heap) = counted(|| self.compiler.compile(module, &target, &Options::default()));
        let mut times = vec![passes.total()];
        if !self.args.library_only {
            times.extend(self.time_commands(input)?);
        }
        Ok(Row { instructions, allocations: heap.count_total, passes, times })
    }

    fn time_commands(&self, input: &Path) -> Outcome<[f64; 3]> {
        let Args { settings, llvm, opt, .. } = self.args;
        let [optimized, output] = ["optimized.bc", "output"].map(|name| self.scratch.path().join(name));
        let command =
            settings.time_command(&self.wavelift, &["compile", "--target", &settings.target], input, &output)?;
        let llc = |level, input| settings.time_llvm(&llvm.llc, &[level, "-filetype=obj"], input, &output);
        let best = match opt {
            Some(opt) => settings.time_llvm(opt, &["-O2"], input, &optimized)? + llc("-O3", &optimized)?,
            None => llc("-O3", input)?,
        };
        Ok([command, llc("-O0", input)?, best])
    }
}

fn write_row(out: &mut impl Write, row: &Row, name: &str) -> Outcome {
    let times: String = row.times.iter().map(|time| format!("{:>10.2}", time * 1e3)).collect();
    Ok(writeln!(out, "{times}{:>14}{:>13}  {name}", row.instructions, row.allocations)?)
}

/// A program's time on `row`, less that on an empty kernel. The library has no start-up to leave out.
fn net_time(row: &Row, empty: &Row, compiler: usize) -> f64 {
    row.times[compiler] - if compiler == 0 { 0.0 } else { empty.times[compiler] }
}

fn write_totals(out: &mut impl Write, rows: &[Row], empty: &Row) -> Outcome {
    let compilers = 0..empty.times.len();
    let mut total = Row {
        instructions: rows.iter().map(|row| row.instructions).sum(),
        allocations: rows.iter().map(|row| row.allocations).sum(),
        times: compilers.clone().map(|compiler| rows.iter().map(|row| row.times[compiler]).sum()).collect(),
        ..Row::default()
    };
    write_row(out, &total, &format!("all {} files", rows.len()))?;
    total.times = compilers.map(|compiler| rows.iter().map(|row| net_time(row, empty, compiler)).sum()).collect();
    write_row(out, &total, "the same, less each program's time on an empty kernel")?;
    if let [library, command, quick, best] = total.times[..] {
        for (name, llc) in [("-O0", quick), ("-O3", best)] {
            let (library, command) = (llc / library, llc / command);
            writeln!(out, "{library:>9.1}x{command:>9.1}x  faster than llc {name}, start-up left out")?;
        }
    }
    rows.iter().flat_map(|row| &row.passes.0).for_each(|&(pass, time)| *total.passes.of(pass) += time);
    writeln!(out, "\n{:<20}{:>10}{:>10}{:>20}", "pass", "ms", "share", "ns an instruction")?;
    for &(pass, time) in &total.passes.0 {
        let (share, each) = (100.0 * time / total.passes.total(), 1e9 * time / f64::from(total.instructions));
        writeln!(out, "{pass:<20}{:>10.2}{share:>9.1}%{each:>20.0}", time * 1e3)?;
    }
    Ok(())
}

fn draw(file: &Path, rows: &[Row], empty: &Row, target: &str) -> Outcome {
    let series = [("llc -O3", 3), ("llc -O0", 2), ("wavelift", 0)].map(|(name, compiler)| {
        let point = |row: &Row| (f64::from(row.instructions), 1e3 * net_time(row, empty, compiler));
        (name, rows.iter().map(point).collect())
    });
    plot::draw(file, &format!("Compile time for {target}, start-up left out"), &series)
}

pub fn run(args: &Args, out: &mut impl Write) -> Outcome {
    let beside = std::env::current_exe()?.with_file_name(format!("wavelift{}", std::env::consts::EXE_SUFFIX));
    let entries = walkdir::WalkDir::new(&args.folder).sort_by_file_name().into_iter();
    let mut inputs = entries.map(|entry| Ok(entry?.into_path())).collect::<Outcome<Vec<_>>>()?;
    inputs.retain(|path| path.extension().is_some_and(|extension| extension == "ll"));
    let wavelift = args.wavelift.clone().unwrap_or(beside);
    let mut bench = Bench { args, wavelift, scratch: tempfile::tempdir()?, compiler: Compiler::default() };
    let empty = bench.scratch.path().join("empty.ll");
    std::fs::write(&empty, EMPTY_KERNEL)?;
    let empty = bench.measure(&empty)?;

    let heads: String = COMPILERS[..empty.times.len()].iter().map(|name| format!("{name:>10}")).collect();
    writeln!(out, "{heads}{:>14}{:>13}  (times in milliseconds)", "instructions", "allocations")?;
    write_row(out, &empty, "an empty kernel")?;
    let mut rows = Vec::new();
    for input in &inputs {
        let name = input.strip_prefix(&args.folder).unwrap_or(input).display().to_string();
        match bench.measure(input) {
            Ok(row) => write_row(out, rows.push_mut(row), &name)?,
            Err(error) => writeln!(out, "{:>10}  {name}: {}", "skipped", error.to_string().replace('\n', " "))?,
        }
    }
    if rows.is_empty() {
        return Err(format!("no .ll file under {} could be timed", args.folder.display()).into());
    }
    write_totals(out, &rows, &empty)?;
    args.plot.as_ref().map_or(Ok(()), |file| draw(file, &rows, &empty, &args.settings.target))
}
