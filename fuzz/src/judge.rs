//! Compares what the interpreter says of a case with what its code does.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use wavelift::{Compiler, Options, internal};
use wavelift_emu::{Error, Settings};

use crate::{Case, Expected};

/// Far more than the code for the interpreter's limit of steps needs, even if each is a long division.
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
        wavelift_ir::verify(&case.module).map_err(|error| Verdict::Undefined(error.to_string()))?;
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
        let compiled =
            catching(|| self.compiler.compile(internal::from_ir(case.module.clone()), &case.target, &options));
        let compiled = compiled.inspect_err(|_| self.compiler = Compiler::default())?;
        compiled.map(|compiled| compiled.bytes).map_err(|error| error.to_string())
    }
}

pub(crate) fn interpret(case: &Case, seed: u64) -> Result<Expected, String> {
    catching(|| Expected::of(case, seed))?.map_err(|error| error.to_string())
}

fn emulate(case: &Case, code: &[u8], expected: &Expected) -> Result<(), Verdict> {
    let settings = Settings { step_limit: EMULATOR_STEPS, ..Settings::default() };
    let plain = |message: String| Verdict::Faults { cause: message.clone(), message };
    let outcome = catching(|| wavelift_emu::run(code, &case.launch, &settings)).map_err(plain)?;
    let outcome = outcome.map_err(|error| match error {
        Error::Fault(fault) => Verdict::Faults { cause: format!("{:?}", fault.kind), message: fault.to_string() },
        _ => plain(error.to_string()),
    })?;
    expected.difference(&outcome.buffers).map_or(Ok(()), |difference| Err(Verdict::Differs(difference.to_string())))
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
