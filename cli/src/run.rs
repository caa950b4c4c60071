//! `wavelift run`.

use std::io::Write;
use std::path::PathBuf;

use serde_json::json;
use wavelift::{Compiler, Target, internal};
use wavelift_emu::{Approximation, Argument, CodeObject, Error, Launch, LaunchFile, Mismatch, Settings};
use wavelift_ir::{Rounding, interp};

use crate::failure::Failure;
use crate::files::read_input;
use crate::{bundle, source};

/// What the interpreter stands in for when neither the flags nor the input name a target.
const INTERPRETED_TARGET: &str = "gfx1100";

/// Run a kernel in the emulator or the interpreter, and check what it writes
#[derive(clap::Args)]
pub struct Args {
    /// A code object or an offload bundle from any compiler, IR (.ll or .wl) to compile first, or - for standard input
    file: PathBuf,
    /// The launch file: the kernel's name, the grid, the arguments and the expected outputs
    #[arg(long, value_name = "JSON")]
    launch: PathBuf,
    /// Interpret the IR instead of compiling it. If no target is named, intrinsics mean what they do on gfx1100
    #[arg(long, conflicts_with_all = ["other_reading", "dynamic_stack"])]
    interpret: bool,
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
    #[command(flatten, next_help_heading = "For IR")]
    source: source::Args,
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
    let verdict = match (bundle::is_compiled(&input), args.interpret) {
        (true, true) => return Err(Failure::in_file(&args.file, "--interpret takes IR, and this is a code object")),
        (false, true) => interpret(args, &input, &file)?,
        (false, false) => {
            let module = args.source.module(&input, &args.file, true)?;
            let target = args.source.target(&module)?;
            let mut options = args.source.options();
            options.debug_info = true;
            emulate(args, &Compiler::default().compile(module, &target, &options)?.bytes, &file)?
        }
        (true, false) => {
            args.source.refuse_for(&args.file, "a code object")?;
            let object =
                bundle::pick(&input, args.source.target_id()).map_err(|error| Failure::in_file(&args.file, error))?;
            emulate(args, object, &file)?
        }
    };
    report(args, &file, &verdict, out)
}

fn interpret(args: &Args, text: &[u8], file: &LaunchFile) -> Result<Verdict, Failure> {
    args.source.check_for_interpreter()?;
    let mut module = internal::into_ir(args.source.module(text, &args.file, false)?);
    module.target.get_or_insert_with(|| INTERPRETED_TARGET.to_owned());
    let module = internal::from_ir(module);
    module.verify()?;
    let (bias, seed) = match args.approximate {
        Approximation::Nearest => (Rounding::Nearest, 0),
        Approximation::Highest => (Rounding::Up, 0),
        Approximation::Lowest => (Rounding::Down, 0),
        Approximation::Seeded(seed) => (if seed.is_multiple_of(2) { Rounding::Up } else { Rounding::Down }, seed),
    };
    let options = interp::Options {
        bias,
        seed,
        max_steps: args.step_limit,
        ..internal::interpreter_options(&args.source.target(&module)?)
    };
    let Launch { ref kernel, grid, block, dynamic_lds, args: ref arguments } = file.launch;
    let arguments = arguments.iter().map(|argument| match argument {
        Argument::Value(bytes) => interp::Argument::Value(bytes),
        Argument::Buffer(bytes) => interp::Argument::Buffer(bytes),
    });
    let launch = interp::Launch { kernel, grid, block, dynamic_lds, args: &arguments.collect::<Vec<_>>() };
    Ok(match interp::run(internal::ir(&module), &launch, &options) {
        Ok(finished) => {
            let mismatches = file.check(&finished.buffers);
            let buffers =
                (0..launch.args.len()).filter(|&index| matches!(launch.args[index], interp::Argument::Buffer(_)));
            let fault = buffers.zip(&finished.poison).find_map(|(index, poison)| {
                let offset = poison.first().filter(|_| mismatches.iter().any(|mismatch| mismatch.argument == index))?;
                Some(format!("kernel {}, args[{index}]: byte {offset} is poison", kernel.escape_debug()))
            });
            Verdict { fault, mismatches, counts: None }
        }
        Err(error) => Verdict { fault: Some(error.to_string()), ..Verdict::default() },
    })
}

fn emulate(args: &Args, code_object: &[u8], file: &LaunchFile) -> Result<Verdict, Failure> {
    let Args { approximate: approximation, other_reading, exact_sums, step_limit, dynamic_stack, .. } = *args;
    let settings = Settings { approximation, other_reading, exact_sums, step_limit, dynamic_stack, trace: false };
    let loaded = CodeObject::load(code_object).map_err(|error| Failure::in_file(&args.file, error))?;
    let (found, wanted) = (loaded.target().name, args.source.target_id().map(str::parse::<Target>).transpose()?);
    if let Some(wanted) = wanted.filter(|wanted| wanted.processor() != found) {
        return Err(Failure::in_file(&args.file, format!("it is compiled for {found}, and --target is {wanted}")));
    }
    match loaded.run(&file.launch, &settings) {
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
    let kernel = file.launch.kernel.escape_debug();
    let passed = fault.is_none() && mismatches.is_empty();
    if args.json {
        let (instructions, cycles) = counts.unzip();
        let document = json!({
            "passed": passed,
            "kernel": file.launch.kernel,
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
