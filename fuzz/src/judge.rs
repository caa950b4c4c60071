//! Compares what the interpreter says of a case with what its code does.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use wavelift::ir::interp::{self, Architecture};
use wavelift::{Compiler, Options, Target};
use wavelift_emu::{Argument, Error, Settings};

use crate::Case;

const INTERPRETER_STEPS: u64 = 200_000;
/// Far more than the code for [`INTERPRETER_STEPS`] needs, even if each is a long division.
const EMULATOR_STEPS: u64 = 2_000_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    Agrees,
    /// The kernel has no single meaning, or runs too long, so nothing can be said of its code.
    Undefined(String),
    /// The compiler refused or panicked.
    NotCompiled(String),
    /// The emulator saw something illegal. Failures with one `cause` are likely to be one bug.
    Faults {
        cause: String,
        message: String,
    },
    Differs(String),
}

impl Verdict {
    /// For a failure, what it has in common with others of its kind.
    pub fn cause(&self) -> Option<String> {
        let without_numbers = |text: &str| text.lines().next().unwrap_or("").replace(|c: char| c.is_ascii_digit(), "");
        match self {
            Verdict::Agrees | Verdict::Undefined(_) => None,
            Verdict::NotCompiled(message) => Some(without_numbers(message)),
            Verdict::Faults { cause, .. } => Some(without_numbers(cause)),
            Verdict::Differs(_) => Some("wrong result".into()),
        }
    }

    pub fn message(&self) -> &str {
        match self {
            Verdict::Agrees => "the results agree",
            Verdict::Undefined(message) | Verdict::NotCompiled(message) | Verdict::Differs(message) => message,
            Verdict::Faults { message, .. } => message,
        }
    }
}

/// Keeps one compiler for all its cases, so that what one compile leaves behind is tested too.
#[derive(Default)]
pub struct Judge {
    compiler: Compiler,
}

impl Judge {
    pub fn compare(&mut self, case: &Case) -> Verdict {
        self.first_problem(case).err().unwrap_or(Verdict::Agrees)
    }

    fn first_problem(&mut self, case: &Case) -> Result<(), Verdict> {
        wavelift::ir::verify(&case.module).map_err(|error| Verdict::Undefined(error.to_string()))?;
        let code = self.compile(case).map_err(Verdict::NotCompiled)?;
        let expected = interpret(case, 0).map_err(Verdict::Undefined)?;
        let outcome = emulate(case, &code, &expected);
        if outcome.is_err() && interpret(case, 1).map_err(Verdict::Undefined)? != expected {
            return Err(Verdict::Undefined("the result depends on memory that was never written".into()));
        }
        outcome
    }

    fn compile(&mut self, case: &Case) -> Result<Vec<u8>, String> {
        let mut options = Options::default();
        options.stress = case.stress;
        let compiled = catching(|| self.compiler.compile(case.module.clone(), &case.target, &options));
        let compiled = compiled.inspect_err(|_| self.compiler = Compiler::default())?;
        compiled.map(|compiled| compiled.bytes).map_err(|error| error.to_string())
    }
}

fn architecture(target: &Target) -> Architecture {
    match (target.generation(), target.to_string().split(':').next()) {
        ("RDNA 2", _) => Architecture::Rdna2,
        ("RDNA 3", _) => Architecture::Rdna3,
        ("RDNA 4", _) => Architecture::Rdna4,
        (_, Some("gfx90a")) => Architecture::Cdna2,
        (_, Some("gfx942")) => Architecture::Cdna3,
        _ => Architecture::Cdna4,
    }
}

/// The final buffers. `seed` chooses the garbage in memory that was never written.
pub(crate) fn interpret(case: &Case, seed: u64) -> Result<Vec<Vec<u8>>, String> {
    let launch = &case.launch;
    let args = launch.args.iter().map(|argument| match argument {
        Argument::Value(bytes) => interp::Argument::Value(bytes),
        Argument::Buffer(bytes) => interp::Argument::Buffer(bytes),
    });
    let args = &args.collect::<Vec<_>>();
    let launch =
        interp::Launch { kernel: &launch.kernel, grid: launch.grid, block: launch.block, dynamic_lds: 0, args };
    let defaults = interp::Options::new(architecture(&case.target), case.target.wave_size());
    let options = interp::Options { seed, max_steps: INTERPRETER_STEPS, ..defaults };
    let finished = catching(|| interp::run(&case.module, &launch, &options))?.map_err(|error| error.to_string())?;
    if finished.poison.iter().all(Vec::is_empty) { Ok(finished.buffers) } else { Err("poison is stored".into()) }
}

fn emulate(case: &Case, code: &[u8], expected: &[Vec<u8>]) -> Result<(), Verdict> {
    let settings = Settings { step_limit: EMULATOR_STEPS, ..Settings::default() };
    let plain = |message: String| Verdict::Faults { cause: message.clone(), message };
    let outcome = catching(|| wavelift_emu::run(code, &case.launch, &settings)).map_err(plain)?;
    let outcome = outcome.map_err(|error| match error {
        Error::Fault(fault) => Verdict::Faults { cause: format!("{:?}", fault.kind), message: fault.to_string() },
        _ => plain(error.to_string()),
    })?;
    for (buffer, (found, wanted)) in outcome.buffers.iter().zip(expected).enumerate() {
        let words = found.as_chunks().0.iter().zip(wanted.as_chunks().0);
        if let Some((index, (&found, &wanted))) = words.enumerate().find(|(_, (found, wanted))| found != wanted) {
            let [found, wanted] = [found, wanted].map(u32::from_le_bytes);
            return Err(Verdict::Differs(format!("word {index} of buffer {buffer} is {found:#x}, not {wanted:#x}")));
        }
    }
    Ok(())
}

thread_local! {
    /// `Some` while this thread is in [`catching`].
    static PANIC_MESSAGE: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// Turns a panic into its place and message, and prints nothing. Panics elsewhere are reported as before.
fn catching<T>(run: impl FnOnce() -> T) -> Result<T, String> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let previous = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            PANIC_MESSAGE.with_borrow_mut(|message| match message {
                Some(message) => *message = info.to_string().replace('\n', " "),
                None => previous(info),
            })
        }));
    });
    PANIC_MESSAGE.set(Some(String::new()));
    let result = panic::catch_unwind(AssertUnwindSafe(run));
    let message = PANIC_MESSAGE.take().unwrap_or_default();
    result.map_err(|_| message)
}
