//! `wavelift compile`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::ValueEnum;
use wavelift::{Compiled, Compiler, Emit};

use crate::failure::{Failure, read_input};
use crate::source;

/// Compile IR text to a code object
#[derive(clap::Args)]
pub struct Args {
    /// LLVM IR (.ll), wavelift's IR (.wl), or - for standard input
    input: PathBuf,
    /// Where to write the result, or - for standard output. A failed run leaves it as it was
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// What to write
    #[arg(long, value_name = "KIND", default_value = "hsaco")]
    emit: EmitWord,
    /// Write DWARF line tables and subprograms, from the input's !dbg or else its own lines
    #[arg(short = 'g', long)]
    debug_info: bool,
    /// Print each kernel's resources and each pass's time to standard error
    #[arg(long)]
    report: bool,
    #[command(flatten)]
    source: source::Args,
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
    let start = Instant::now();
    let module = args.source.module(&read_input(&args.input)?, &args.input, args.debug_info)?;
    let reading = start.elapsed();
    let target = args.source.target(&module)?;
    let mut options = args.source.options();
    options.debug_info = args.debug_info;
    options.time_passes = args.report;
    options.emit = match args.emit {
        EmitWord::Hsaco => Emit::CodeObject,
        EmitWord::Obj => Emit::Object,
        EmitWord::Asm => Emit::Assembly,
        EmitWord::Ir => Emit::Ir,
        EmitWord::Llvm => Emit::Llvm,
    };
    let compiled = Compiler::default().compile(module, &target, &options)?;
    if args.report {
        report(&compiled, reading, &mut io::stderr().lock())?;
    }
    if args.output == Path::new("-") {
        return Ok(out.write_all(&compiled.bytes)?);
    }
    replace_file(&args.output, &compiled.bytes).map_err(|error| Failure::in_file(&args.output, error))
}

/// Writes beside the file and then renames, so that the file is never seen in part.
fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Renaming would put a plain file in the place of a device, a pipe or a link.
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    if path.metadata().is_ok_and(|existing| !existing.is_file()) {
        return std::fs::write(path, bytes);
    }
    let folder = path.parent().unwrap_or(Path::new(""));
    let mut file = tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
    file.write_all(bytes)?;
    file.persist(path).map(drop).map_err(|error| error.error)
}

fn report(compiled: &Compiled, reading: Duration, out: &mut impl Write) -> io::Result<()> {
    for kernel in &compiled.kernels {
        writeln!(out, "kernel {:?}", kernel.name)?;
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
