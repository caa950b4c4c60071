//! `wavelift reduce`.

use std::io::Write;
use std::path::PathBuf;
use std::sync::atomic::Ordering;

use indicatif::ProgressBar;
use wavelift_emu::LaunchFile;
use wavelift_fuzz::{Backend, Case, Judge, Llvm, Verdict};

use crate::failure::Failure;
use crate::files::read_input;
use crate::signals::interrupt_flag;
use crate::source;

/// Shrink a kernel on which wavelift or LLVM fails, or whose code disagrees with the interpreter
#[derive(clap::Args)]
pub struct Args {
    /// A finding's folder, or IR (.ll or .wl) with --launch
    input: PathBuf,
    /// The launch file for the IR. The interpreter says what is right, so its expectations are not used
    #[arg(long, value_name = "JSON")]
    launch: Option<PathBuf>,
    /// The folder to write the reduced finding to
    #[arg(short, long, value_name = "FOLDER")]
    output: PathBuf,
    /// Reduce a failure of this build of LLVM, not one of wavelift
    #[arg(long, value_name = "PATH")]
    llc: Option<PathBuf>,
    #[command(flatten, next_help_heading = "For IR")]
    source: source::Args,
}

fn read(args: &Args) -> Result<(Case, Backend), Failure> {
    let launch = match (&args.launch, args.input.is_dir()) {
        (None, true) if args.source.target_id().is_none() => {
            args.source.refuse_for(&args.input, "a finding")?;
            return wavelift_fuzz::open(&args.input).map_err(Failure);
        }
        (_, true) => return Err(Failure::in_file(&args.input, "a finding's folder has its own launch and target")),
        (None, false) => return Err(Failure::in_file(&args.input, "this is no folder, so --launch is needed")),
        (Some(launch), false) => LaunchFile::read(launch).map_err(|error| Failure::in_file(launch, error))?.launch,
    };
    args.source.check_for_interpreter()?;
    let (module, options) = (args.source.module(&read_input(&args.input)?, &args.input, false)?, args.source.options());
    let target = args.source.target(&module)?;
    Ok((
        Case::given(wavelift::internal::into_ir(module), launch, target, options.stress).map_err(Failure)?,
        Backend::Wavelift,
    ))
}

pub fn run(args: &Args, out: &mut impl Write) -> Result<(), Failure> {
    let ((case, blamed), stop) = (read(args)?, interrupt_flag()?);
    let backend = if args.llc.is_some() { Backend::Llvm } else { blamed };
    let llvm = (backend == Backend::Llvm).then(|| Llvm::find(args.llc.as_deref(), stop.clone()));
    let (llvm, mut judge) = (llvm.transpose().map_err(Failure)?, Judge::default());
    let verdict = match &llvm {
        Some(llvm) => llvm.compare(std::slice::from_ref(&case)).remove(0),
        None => judge.compare(&case),
    };
    let refuse = |problem: String| Err(Failure::in_file(&args.input, format!("nothing to reduce: {problem}")));
    match &verdict {
        Verdict::Agrees => return refuse(format!("{backend}'s code agrees with the interpreter")),
        Verdict::NotCompared(reason) => return refuse(format!("it cannot be compared: {reason}")),
        _ => {}
    }
    let (before, failure) = (case.instructions(), wavelift_fuzz::Failure { case, backend, verdict });
    let save = |failure: &wavelift_fuzz::Failure| {
        failure.save(&args.output, llvm.as_ref()).map_err(|error| Failure::in_file(&args.output, error))
    };
    // A folder that cannot be written is better known before the work.
    save(&failure)?;
    let spinner = ProgressBar::new_spinner().with_message(format!("reducing: {}", failure.verdict.message()));
    spinner.enable_steady_tick(std::time::Duration::from_millis(200));
    let reduced = failure.reduced(&mut judge, llvm.as_ref(), &stop);
    spinner.finish_and_clear();
    save(&reduced)?;
    let ending = if stop.load(Ordering::Relaxed) { " until interrupted" } else { "" };
    let (after, folder) = (reduced.case.instructions(), args.output.display());
    writeln!(out, "{backend}: {}", reduced.verdict.message())?;
    Ok(writeln!(out, "reduced from {before} to {after} instructions{ending}, in {folder}")?)
}
