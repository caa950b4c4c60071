//! Times wavelift, as a library and as a command, beside `llc` on every `.ll` file under a folder.

use std::error::Error;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::Instant;

use clap::Parser;
use wavelift::{Compiler, Module, Options, Target};

type Outcome<T> = Result<T, Box<dyn Error>>;

const EMPTY_KERNEL: &str = "define amdgpu_kernel void @empty() {\n  ret void\n}\n";

/// Time wavelift beside llc, from LLVM IR text to machine code. Build with --release first
#[derive(Parser)]
struct Args {
    /// Every .ll file under this folder is compiled
    folder: PathBuf,
    /// The processor to compile for
    #[arg(long, default_value = "gfx1100")]
    target: String,
    /// How often each compile is timed. The shortest time counts
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    repeat: u32,
    /// LLVM's code generator, which is run with -O3
    #[arg(long, default_value = "llc-22")]
    llc: PathBuf,
    /// LLVM's optimizer, to run with -O2 before llc and to count with it. Unoptimized IR, such as tinygrad's, needs it
    #[arg(long, num_args = 0..=1, default_missing_value = "opt-22", require_equals = true)]
    opt: Option<PathBuf>,
    /// The wavelift command [default: the one beside this program]
    #[arg(long)]
    wavelift: Option<PathBuf>,
}

/// Wall-clock seconds.
#[derive(Clone, Copy)]
struct Times {
    library: f64,
    command: f64,
    llc: f64,
}

impl Times {
    /// How many times faster than `llc` the library and the command are. The library pays for no start-up, so `llc`'s
    /// is left out of that ratio, which means nothing where `llc` does little but start.
    fn speedups(self, start_up: Times) -> [Option<f64>; 2] {
        let own = self.llc - start_up.llc;
        [(own > 0.1 * start_up.llc).then(|| own / self.library), Some(self.llc / self.command)]
    }
}

struct Bench {
    args: Args,
    wavelift: PathBuf,
    scratch: tempfile::TempDir,
    compiler: Compiler,
}

fn shortest(repeat: u32, mut work: impl FnMut() -> Outcome<()>) -> Outcome<f64> {
    (0..repeat).try_fold(f64::INFINITY, |best, _| {
        let start = Instant::now();
        work()?;
        Ok(best.min(start.elapsed().as_secs_f64()))
    })
}

impl Bench {
    fn time_command(&self, program: &Path, flags: &[&str], input: &Path, output: &Path) -> Outcome<f64> {
        let mut command = Command::new(program);
        command.args(flags).arg(input).arg("-o").arg(output);
        shortest(self.args.repeat, || {
            let output = command.output().map_err(|error| format!("{}: {error}", program.display()))?;
            let complaint = || String::from_utf8_lossy(&output.stderr).lines().next().unwrap_or("it failed").into();
            if output.status.success() { Ok(()) } else { Err(complaint()) }
        })
    }

    fn time(&mut self, input: &Path) -> Outcome<Times> {
        let (text, id) = (std::fs::read(input)?, self.args.target.as_str());
        let library = shortest(self.args.repeat, || {
            let module = Module::parse(&text, &input.to_string_lossy())?;
            let target = Target::for_module(&module, Some(id))?;
            Ok(self.compiler.compile(module, &target, &Options::default()).map(drop)?)
        })?;
        let [optimized, output] = ["optimized.bc", "output"].map(|name| self.scratch.path().join(name));
        let flags =
            |own: &[&'static str]| [&["-mtriple=amdgcn-amd-amdhsa", "-mcpu", id, "-disable-verify"], own].concat();
        let (opt, llc_input) = match &self.args.opt {
            Some(opt) => (self.time_command(opt, &flags(&["-O2"]), input, &optimized)?, optimized.as_path()),
            None => (0.0, input),
        };
        Ok(Times {
            library,
            llc: opt + self.time_command(&self.args.llc, &flags(&["-O3", "-filetype=obj"]), llc_input, &output)?,
            command: self.time_command(&self.wavelift, &["compile", "--target", id], input, &output)?,
        })
    }
}

fn ratio_cells(ratios: [Option<f64>; 2]) -> String {
    ratios.map(|ratio| format!("{:>10}", ratio.map_or("-".to_owned(), |ratio| format!("{ratio:.1}x")))).concat()
}

fn geometric_mean(ratios: &[f64]) -> Option<f64> {
    (!ratios.is_empty()).then(|| (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp())
}

fn run(args: Args, out: &mut impl Write) -> Outcome<()> {
    let beside = std::env::current_exe()?.with_file_name(format!("wavelift{}", std::env::consts::EXE_SUFFIX));
    let (folder, wavelift) = (args.folder.clone(), args.wavelift.clone().unwrap_or(beside));
    let entries = walkdir::WalkDir::new(&folder).sort_by_file_name().into_iter();
    let mut inputs = entries.map(|entry| Ok(entry?.into_path())).collect::<Outcome<Vec<_>>>()?;
    inputs.retain(|path| path.extension().is_some_and(|extension| extension == "ll"));
    let mut bench = Bench { args, wavelift, scratch: tempfile::tempdir()?, compiler: Compiler::default() };
    let empty = bench.scratch.path().join("empty.ll");
    std::fs::write(&empty, EMPTY_KERNEL)?;
    let start_up = bench.time(&empty)?;

    let time_cells =
        |times: Times| [times.library, times.command, times.llc].map(|time| format!("{:>10.2}", time * 1e3)).concat();
    writeln!(out, "{:>30}{:>20}", "milliseconds", "speed-up over llc")?;
    writeln!(
        out,
        "{}",
        ["library", "command", "llc", "library", "command"].map(|head| format!("{head:>10}")).concat()
    )?;
    writeln!(out, "{}{}  an empty kernel", time_cells(start_up), ratio_cells([None; 2]))?;
    let mut ratios = [Vec::new(), Vec::new()];
    for input in &inputs {
        let name = input.strip_prefix(&folder).unwrap_or(input).display();
        match bench.time(input) {
            Ok(times) => {
                let speedups = times.speedups(start_up);
                writeln!(out, "{}{}  {name}", time_cells(times), ratio_cells(speedups))?;
                ratios.iter_mut().zip(speedups).for_each(|(all, speedup)| all.extend(speedup));
            }
            Err(error) => writeln!(out, "{:>50}  {name}: {}", "skipped", error.to_string().replace('\n', " "))?,
        }
    }
    let timed = ratios[1].len();
    if timed == 0 {
        return Err(format!("no .ll file under {} could be timed", folder.display()).into());
    }
    let means = ratio_cells(ratios.map(|ratios| geometric_mean(&ratios)));
    Ok(writeln!(out, "{:>30}{means}  {timed} of {} files", "geometric mean", inputs.len())?)
}

fn main() -> ExitCode {
    match run(Args::parse(), &mut io::stdout().lock()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
