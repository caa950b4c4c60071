//! `wavelift compile`.

use std::io::{self, Write};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::error::ErrorKind;
use clap::{ArgAction, ValueEnum};
use wavelift::{Compiled, Compiler, Emit, Module, Target};

use crate::failure::Failure;
use crate::files::{read_input, replace_file};
use crate::{bundle, llc, source};

const TARGET_HELP: &str = "A processor or a target ID, such as gfx1100 or gfx942:xnack-. May be left out if the input \
    names one. Several give a clang offload bundle";

/// Compile IR text to a code object
#[derive(clap::Args)]
#[command(
    mut_arg("target", |arg| arg.alias("mcpu").action(ArgAction::Append).value_delimiter(',').help(TARGET_HELP)),
    mut_arg("features", |arg| arg.alias("mattr")),
    after_help = llc::HELP,
)]
pub struct Args {
    /// LLVM IR (.ll), wavelift's IR (.wl), or - for standard input
    input: PathBuf,
    /// Where to write the result, or - for standard output. A failed run leaves it as it was
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// What to write
    #[arg(long, alias = "filetype", value_name = "KIND", default_value = "hsaco")]
    emit: EmitWord,
    /// Write DWARF line tables and subprograms, from the input's !dbg or else its own lines
    #[arg(short = 'g', long)]
    debug_info: bool,
    /// Print each kernel's resources and each pass's time to standard error
    #[arg(long)]
    report: bool,
    /// The most threads among which to share the module's kernels. The output does not depend on it
    #[arg(long, short, value_name = "N", default_value = "1")]
    jobs: NonZero<usize>,
    #[command(flatten)]
    source: source::Args,
    #[command(flatten)]
    llc: llc::Args,
}

#[derive(Clone, Copy, ValueEnum)]
enum EmitWord {
    /// A code object that ROCm loads
    Hsaco,
    /// A relocatable object
    Obj,
    /// Assembly text
    Asm,
    /// The optimized module, in wavelift's IR
    Ir,
    /// The module as read, in LLVM IR
    Llvm,
}

pub fn run(args: &Args, out: &mut impl Write) -> Result<(), Failure> {
    if args.source.target_ids().len() > 1 && !matches!(args.emit, EmitWord::Hsaco) {
        clap::Error::raw(ErrorKind::ArgumentConflict, "only code objects are bundled; give --emit one target\n").exit();
    }
    let start = Instant::now();
    let module = args.source.module(&read_input(&args.input)?, &args.input, args.debug_info)?;
    let reading = start.elapsed();
    let targets = targets(args, &module)?;
    let mut options = args.source.options();
    options.debug_info = args.debug_info;
    options.time_passes = args.report;
    options.threads = args.jobs.get();
    options.emit = match args.emit {
        EmitWord::Hsaco => Emit::CodeObject,
        EmitWord::Obj => Emit::Object,
        EmitWord::Asm => Emit::Assembly,
        EmitWord::Ir => Emit::Ir,
        EmitWord::Llvm => Emit::Llvm,
    };
    let compile = |module: Module, target: &Target| {
        let compiled = Compiler::compile_once(module, target, &options)?;
        if args.report {
            report(&compiled, target, reading, &mut io::stderr().lock())?;
        }
        Ok::<_, Failure>(compiled.bytes)
    };
    let bytes = if let [target] = targets[..] {
        compile(module, &target)?
    } else {
        let entry = |target| match compile(module.clone(), &target) {
            Ok(bytes) => Ok((target, bytes)),
            Err(failure) => Err(Failure(format!("for {target}: {failure}"))),
        };
        bundle::write(&targets.into_iter().map(entry).collect::<Result<Vec<_>, _>>()?)
    };
    if args.output == Path::new("-") {
        return Ok(out.write_all(&bytes)?);
    }
    replace_file(&args.output, &bytes).map_err(|error| Failure::in_file(&args.output, error))
}

fn targets(args: &Args, module: &Module) -> Result<Vec<Target>, Failure> {
    let targets = match args.source.target_ids() {
        [] => vec![args.source.target_named(module, args.llc.target())?],
        ids => ids.iter().map(|id| args.source.target_named(module, Some(id))).collect::<Result<_, _>>()?,
    };
    targets.iter().try_for_each(|target| args.llc.check(target))?;
    bundle::check(&targets).map_err(Failure)?;
    Ok(targets)
}

fn report(compiled: &Compiled, target: &Target, reading: Duration, out: &mut impl Write) -> io::Result<()> {
    for kernel in &compiled.kernels {
        writeln!(out, "kernel {:?} on {target}", kernel.name)?;
        let stack = if kernel.uses_dynamic_stack { ", and a dynamic stack" } else { "" };
        for (what, count, unit) in [
            ("instructions", kernel.instructions, String::new()),
            ("code", kernel.code_size, " bytes".to_owned()),
            ("SGPRs", kernel.sgprs, format!(", {} spilled", kernel.spilled_sgprs)),
            ("VGPRs", kernel.vgprs, format!(", {} spilled", kernel.spilled_vgprs)),
            ("AGPRs", kernel.agprs, String::new()),
            ("scratch", kernel.scratch, format!(" bytes a work-item{stack}")),
            ("LDS", kernel.lds, " bytes".to_owned()),
            ("occupancy", kernel.occupancy, " waves a SIMD".to_owned()),
            ("mode switches", kernel.mode_switches, String::new()),
        ] {
            writeln!(out, "  {what:<20}{count:>8}{unit}")?;
        }
    }
    let passes = || [("read", reading)].into_iter().chain(compiled.pass_times.iter().copied());
    writeln!(out, "time")?;
    for (pass, time) in passes().chain([("total", passes().map(|(_, time)| time).sum())]) {
        writeln!(out, "  {pass:<20}{:>8} µs", time.as_micros())?;
    }
    Ok(())
}
