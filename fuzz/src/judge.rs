//! Compares what the interpreter says of a case with what code for it does.

use std::fmt;
use std::sync::{Arc, Mutex};

use wavelift::{Compiled, Compiler, Options, internal};
use wavelift_emu::{Approximation, CodeObject, Error, Fault, FaultKind, Launch, Settings};

use crate::panics::catching;
use crate::{Case, Expected, Reached, lock};

/// Far more machine instructions than one step of the interpreter needs on average.
const STEPS_PER_INTERPRETER_STEP: u64 = 10;
/// Marks the fault for overwriting a lane mask on RDNA 3. LLVM takes any other write of the SGPR to end that hazard,
/// the emulator does not, and no manual says which is right.
const MASK_ERRATUM_CURE: &str = "`s_waitcnt_depctr` with sa_sdst(0)";

/// Makes `rcp` and its kin err either way in wavelift's code, which must not lean on a perfect one.
pub(crate) const APPROXIMATION_SEED: u64 = 1;

/// Which compiler made the code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Backend {
    Wavelift,
    Llvm,
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Backend::Llvm { "LLVM" } else { "wavelift" })
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    Agrees,
    /// Nothing can be said of the code: the kernel has no single meaning or runs too long, LLVM IR cannot express it,
    /// or LLVM's code is beyond the emulator.
    NotCompared(String),
    /// The compiler refused or crashed, or the interpreter crashed.
    NotCompiled(String),
    Hangs,
    /// The emulator saw something illegal. Failures with one `symptom` are likely to be one bug.
    Faults {
        symptom: String,
        message: String,
    },
    Differs {
        message: String,
        /// The buffers, with what is wrong put right.
        corrected: Vec<Vec<u8>>,
    },
}

impl Verdict {
    /// For a failure, what it has in common with others of its kind.
    pub fn symptom(&self) -> Option<String> {
        match self {
            Verdict::Agrees | Verdict::NotCompared(_) => None,
            Verdict::NotCompiled(message) => Some(without_numbers(message)),
            Verdict::Hangs => Some(self.message().into()),
            Verdict::Faults { symptom, .. } => Some(symptom.clone()),
            Verdict::Differs { .. } => Some("wrong result".into()),
        }
    }

    pub fn message(&self) -> &str {
        match self {
            Verdict::Agrees => "the results agree",
            Verdict::Hangs => "the compiler hangs",
            Verdict::NotCompared(message) | Verdict::NotCompiled(message) => message,
            Verdict::Faults { message, .. } | Verdict::Differs { message, .. } => message,
        }
    }

    /// Whether the kernel ran to its end both ways.
    pub(crate) fn is_compared(&self) -> bool {
        matches!(self, Verdict::Agrees | Verdict::Differs { .. })
    }
}

/// The first line, with `N` for each number.
pub(crate) fn without_numbers(text: &str) -> String {
    let (mut rest, mut out) = (text.lines().next().unwrap_or(""), String::new());
    while let Some(start) = rest.find(|c: char| c.is_ascii_digit()) {
        let (before, number) = rest.split_at(start);
        out.extend([before, "N"]);
        rest = match number.strip_prefix("0x") {
            Some(digits) => digits.trim_start_matches(|c: char| c.is_ascii_hexdigit()),
            None => number.trim_start_matches(|c: char| c.is_ascii_digit()),
        };
    }
    out + rest
}

/// Keeps one compiler for all its cases, so that what one compile leaves behind is tested too.
#[derive(Default)]
pub struct Judge {
    compiler: Compiler,
    /// While a compile runs, how often the thread that watches for hangs has seen it.
    pub(crate) compile_ticks: Arc<Mutex<Option<u32>>>,
    pub(crate) reached: Reached,
}

/// What is learnt of a case that compiles and has a meaning.
pub(crate) struct Examined {
    pub expected: Expected,
    pub machine_instructions: usize,
    pub verdict: Verdict,
}

impl Judge {
    /// Judges wavelift's code.
    pub fn compare(&mut self, case: &Case) -> Verdict {
        verify(case).and_then(|()| self.examine(case)).map_or_else(|verdict| verdict, |examined| examined.verdict)
    }

    /// For a case that should be valid: if it is not, the compiler's refusal is a failure.
    pub(crate) fn examine(&mut self, case: &Case) -> Result<Examined, Verdict> {
        let compiled = self.compile(case).map_err(Verdict::NotCompiled)?;
        let expected = interpret(case, 0)?;
        let verdict = match CodeObject::load(&compiled.bytes) {
            Ok(code) => run(case, Backend::Wavelift, &code, &case.launch, &expected, &mut self.reached),
            Err(error) => Verdict::NotCompiled(error.to_string()),
        };
        let machine_instructions = compiled.kernels.iter().map(|kernel| kernel.instructions as usize).sum();
        Ok(Examined { expected, machine_instructions, verdict })
    }

    fn compile(&mut self, case: &Case) -> Result<Compiled, String> {
        let mut options = Options::default();
        options.stress = case.stress;
        *lock(&self.compile_ticks) = Some(0);
        let compiled =
            catching(|| self.compiler.compile(internal::from_ir(case.module.clone()), &case.target, &options));
        *lock(&self.compile_ticks) = None;
        self.reached.rules |= internal::fired_rules(&self.compiler);
        compiled.inspect_err(|_| self.compiler = Compiler::default())?.map_err(|error| error.message().into())
    }
}

pub(crate) fn verify(case: &Case) -> Result<(), Verdict> {
    wavelift_ir::verify(&case.module).map_err(|error| Verdict::NotCompared(error.to_string()))
}

/// `seed` chooses the garbage in memory that was never written.
pub(crate) fn interpret(case: &Case, seed: u64) -> Result<Expected, Verdict> {
    let expected = catching(|| Expected::of(case, seed)).map_err(Verdict::NotCompiled)?;
    expected.map_err(|error| Verdict::NotCompared(error.to_string()))
}

/// Judges `code`, in which `launch` names the case's kernel.
pub(crate) fn run(
    case: &Case,
    backend: Backend,
    code: &CodeObject,
    launch: &Launch,
    expected: &Expected,
    reached: &mut Reached,
) -> Verdict {
    let approximation = match backend {
        Backend::Wavelift => Approximation::Seeded(APPROXIMATION_SEED),
        Backend::Llvm => Approximation::Nearest,
    };
    let settings =
        Settings { step_limit: STEPS_PER_INTERPRETER_STEP * case.max_steps, approximation, ..Settings::default() };
    let plain = |message: String| Verdict::Faults { symptom: without_numbers(&message), message };
    let failure = match catching(|| code.run(launch, &settings)) {
        Ok(Ok(outcome)) => {
            reached.add_opcodes(&outcome.opcodes);
            match expected.difference(&outcome.buffers) {
                Some(difference) => Verdict::Differs {
                    message: difference.to_string(),
                    corrected: expected.closest_to(&outcome.buffers),
                },
                None if expected.stores_only_poison(launch) => {
                    return Verdict::NotCompared("all that the kernel stores may be anything".into());
                }
                None if expected.changes_nothing(launch) => {
                    return Verdict::NotCompared("the kernel changes no buffer".into());
                }
                None => return Verdict::Agrees,
            }
        }
        // Wavelift must keep to what the emulator knows, and LLVM need not.
        Ok(Err(Error::Fault(fault))) if backend == Backend::Llvm && fault.kind == FaultKind::Instruction => {
            return Verdict::NotCompared(fault.message);
        }
        Ok(Err(Error::Fault(fault))) if backend == Backend::Llvm && fault.message.contains(MASK_ERRATUM_CURE) => {
            return Verdict::NotCompared("LLVM and the emulator read the wave64 mask erratum differently".into());
        }
        Err(panic) if backend == Backend::Llvm => return Verdict::NotCompared(panic),
        Ok(Err(Error::Fault(fault))) => {
            let failure = Verdict::Faults { symptom: symptom(&fault), message: fault.to_string() };
            // No input excuses these.
            if matches!(fault.kind, FaultKind::Hazard | FaultKind::MissingWait) {
                return failure;
            }
            failure
        }
        Ok(Err(error)) => plain(error.to_string()),
        Err(panic) => plain(panic),
    };
    match interpret(case, 1) {
        Ok(other) if other == *expected => failure,
        _ => Verdict::NotCompared("the result depends on memory that was never written".into()),
    }
}

fn symptom(fault: &Fault) -> String {
    let rule = fault.message.split(" after `").next().and_then(|rule| rule.split(", ").next());
    match fault.kind {
        FaultKind::Hazard => format!("hazard: {}", without_numbers(rule.unwrap_or(""))),
        FaultKind::MissingWait => "missing wait".into(),
        FaultKind::Register => "a register that the wave does not own".into(),
        FaultKind::Memory => "illegal memory access".into(),
        _ => without_numbers(&fault.message),
    }
}
