//! The third way: LLVM's code for a case, from `llc` and `ld.lld`.
//!
//! Starting the two programs costs as much as compiling a kernel, so many cases share a module, each with a prefix on
//! its symbols. If LLVM fails on the module, the cases are divided until the one at fault is alone.

use std::ffi::OsStr;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::{fs, thread};

use wavelift::{Compiler, Emit, Options, Target, internal};
use wavelift_emu::{CodeObject, Launch};
use wavelift_ir::{Flags, FloatOp, Function, Intrinsic, Op, Type};

use crate::case::features_beyond_id;
use crate::judge::{self, Backend};
use crate::panics::catching;
use crate::{Case, Expected, PATIENCE, Reached, TICK, Verdict, tidy};

/// The first release that needs no declarations of intrinsics and has all that the writer uses.
const OLDEST_VERSION: u32 = 22;

/// A build of LLVM.
#[derive(Clone, Debug)]
pub struct Llvm {
    llc: PathBuf,
    linker: PathBuf,
    /// As in `22.1.8`.
    pub version: String,
    /// Once this is set, LLVM is stopped and nothing more is blamed on it.
    stop: Arc<AtomicBool>,
}

/// A case that LLVM IR can express.
pub(crate) struct Job {
    pub case: Case,
    expected: Expected,
    /// What its symbols start with in `text`.
    prefix: String,
    text: String,
}

impl Job {
    /// `number` must differ from that of the other jobs in its batch.
    pub fn new(case: Case, expected: Expected, number: u64) -> Result<Job, Verdict> {
        if case.module.functions.values().any(has_no_bound) {
            return Err(Verdict::NotCompared("LLVM promises no bound for this elementary function".into()));
        }
        if case.module.functions.values().any(has_odd_buffer_access) {
            return Err(Verdict::NotCompared("LLVM has no buffer intrinsic of this type".into()));
        }
        let prefix = format!("case{number}.");
        let text = text(&case, &prefix).map_err(Verdict::NotCompared)?;
        Ok(Job { case, expected, prefix, text })
    }

    /// LLVM 22 fails on most `strictfp` functions, and would take a batch with it.
    pub fn is_risky(&self) -> bool {
        self.text.contains("@llvm.experimental.constrained.")
    }
}

/// Whether a buffer intrinsic moves a type that LLVM cannot legalize there.
fn has_odd_buffer_access(func: &Function) -> bool {
    let is_odd = |ty: Type| !ty.element_bits().is_power_of_two() || ty.is_vector() && ty.element_bits() < 16;
    tidy::placed(func).any(|value| match func.op(value) {
        Op::Intrinsic(Intrinsic::BufferLoad) => is_odd(func.ty(value)),
        Op::Intrinsic(Intrinsic::BufferStore) => is_odd(func.ty(func.args(value)[0])),
        _ => false,
    })
}

/// Whether it has an operation that LLVM does with bare approximate instructions.
fn has_no_bound(func: &Function) -> bool {
    use FloatOp::*;
    tidy::placed(func).any(|value| match func.op(value) {
        Op::Float(Sin | Cos | Pow) => true,
        Op::Float(Exp | Exp10 | Log | Log10) => func.ty(value).element_bits() == 16,
        _ => false,
    })
}

/// The case as LLVM IR, with `prefix` on each symbol.
pub(crate) fn text(case: &Case, prefix: &str) -> Result<String, String> {
    let mut module = case.module.clone();
    let functions = module.functions.values_mut().map(|func| &mut func.name);
    functions
        .chain(module.globals.values_mut().map(|global| &mut global.name))
        .for_each(|name| name.insert_str(0, prefix));
    // LLVM promises no bound for `afn`, so it cannot be held to wavelift's.
    module.functions.values_mut().flat_map(|func| func.values.values_mut()).for_each(|inst| inst.flags -= Flags::AFN);
    // The command line says what to compile for.
    (module.target, module.features, module.code_object_version) = Default::default();
    let mut options = Options::default();
    options.emit = Emit::Llvm;
    let written = catching(|| Compiler::default().compile(internal::from_ir(module), &case.target, &options))?;
    // The operation that is named would split one reason into many.
    let reason = |error: wavelift::Error| match *error.message().split('`').collect::<Vec<_>>() {
        [before, _, after] if !after.is_empty() => format!("{before}an operation{after}"),
        _ => error.message().into(),
    };
    Ok(String::from_utf8_lossy(&written.map_err(reason)?.bytes).into_owned())
}

/// What tells `llc` the target.
pub(crate) fn target_flags(target: &Target) -> [String; 2] {
    let id = target.to_string();
    let settings = id.split(':').skip(1).map(|setting| setting.split_at(setting.len() - 1));
    let mut features = vec![format!("+wavefrontsize{}", target.wave_size())];
    features.extend(settings.map(|(name, sign)| format!("{sign}{name}")));
    features.extend(features_beyond_id(target).into_iter().map(String::from));
    features.dedup();
    [format!("-mcpu={}", target.processor()), format!("-mattr={}", features.join(","))]
}

fn version_output(program: &Path) -> io::Result<String> {
    let output = Command::new(program).arg("--version").stdin(Stdio::null()).output()?;
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

impl Llvm {
    /// The given `llc`, or else `llc-22` or `llc` on the path, with the `ld.lld` beside it or on the path.
    pub fn find(llc: Option<&Path>, stop: Arc<AtomicBool>) -> Result<Llvm, String> {
        let usual = format!("llc-{OLDEST_VERSION}");
        let (llc, version) = match llc {
            Some(llc) => Llvm::check(llc),
            None => Llvm::check(usual.as_ref())
                .or_else(|first| Llvm::check("llc".as_ref()).map_err(|second| format!("{first}; {second}"))),
        }?;
        let suffix = llc.file_name().and_then(OsStr::to_str).and_then(|name| name.strip_prefix("llc")).unwrap_or("");
        let linkers =
            [llc.with_file_name(format!("ld.lld{suffix}")), format!("ld.lld-{OLDEST_VERSION}").into(), "ld.lld".into()];
        let linker = linkers.into_iter().find(|linker| version_output(linker).is_ok());
        Ok(Llvm { linker: linker.ok_or("there is no ld.lld beside llc or on the path")?, llc, version, stop })
    }

    fn check(llc: &Path) -> Result<(PathBuf, String), String> {
        let name = llc.display();
        let output = version_output(llc).map_err(|error| format!("{name}: {error}"))?;
        let version = output.split("LLVM version ").nth(1).and_then(|rest| rest.split_whitespace().next());
        let version = version.ok_or(format!("{name} does not give an LLVM version"))?;
        if version.split('.').next().and_then(|major| major.parse().ok()).is_none_or(|it: u32| it < OLDEST_VERSION) {
            return Err(format!("{name} is LLVM {version}, and {OLDEST_VERSION} or later is needed"));
        }
        if !output.contains("amdgcn") {
            return Err(format!("{name} was built without the AMDGPU target"));
        }
        // A finding's command must work from its own folder.
        let is_bare = llc.components().count() == 1;
        let llc = if is_bare { llc.into() } else { std::path::absolute(llc).map_err(|error| error.to_string())? };
        Ok((llc, version.into()))
    }

    pub(crate) fn programs(&self) -> [&Path; 2] {
        [&self.llc, &self.linker]
    }

    /// Judges LLVM's code for each case. All have one target.
    pub fn compare(&self, cases: &[Case]) -> Vec<Verdict> {
        let job = |(number, case): (u64, &Case)| {
            judge::verify(case)?;
            Job::new(case.clone(), judge::interpret(case, 0)?, number)
        };
        let jobs: Vec<_> = (0..).zip(cases).map(job).collect();
        let mut verdicts = self.judge(&jobs.iter().flatten().collect::<Vec<_>>()).into_iter();
        jobs.into_iter().filter_map(|job| job.err().or_else(|| verdicts.next())).collect()
    }

    pub(crate) fn judge(&self, jobs: &[&Job]) -> Vec<Verdict> {
        if jobs.is_empty() {
            return Vec::new();
        }
        let failure = match self.compile(jobs) {
            Ok(code) => {
                let run = |job: &&Job| {
                    let kernel = format!("{}{}", job.prefix, job.case.launch.kernel);
                    let launch = Launch { kernel, ..job.case.launch.clone() };
                    judge::run(&job.case, Backend::Llvm, &code, &launch, &job.expected, &mut Reached::default())
                };
                return jobs.iter().map(run).collect();
            }
            Err(failure) => failure,
        };
        let named = match failure {
            Failure::Stopped(reason) => return vec![Verdict::NotCompared(reason); jobs.len()],
            Failure::Hang if jobs.len() == 1 => return vec![Verdict::Hangs],
            Failure::Error(output) if jobs.len() == 1 => return vec![Verdict::NotCompiled(gist(&output))],
            Failure::Error(output) => jobs.iter().position(|job| output.contains(&job.prefix)),
            Failure::Hang => None,
        };
        let Some(index) = named else {
            let (first, second) = jobs.split_at(jobs.len() / 2);
            return [self.judge(first), self.judge(second)].concat();
        };
        let mut verdicts = self.judge(&[&jobs[..index], &jobs[index + 1..]].concat());
        verdicts.splice(index..index, self.judge(&[jobs[index]]));
        verdicts
    }

    fn compile(&self, jobs: &[&Job]) -> Result<CodeObject, Failure> {
        let folder = tempfile::tempdir()?;
        let [source, object, linked] = ["kernel.ll", "kernel.o", "kernel.hsaco"].map(|name| folder.path().join(name));
        // The first line of each is the triple.
        let rest = jobs[1..].iter().map(|job| job.text.split_once('\n').map_or("", |(_, rest)| rest));
        fs::write(&source, [jobs[0].text.as_str()].into_iter().chain(rest).collect::<String>())?;
        let mut llc = Command::new(&self.llc);
        llc.args(target_flags(&jobs[0].case.target)).args(["-filetype=obj", "-o"]).arg(&object);
        self.run(llc.stdin(fs::File::open(source)?))?;
        let mut linker = Command::new(&self.linker);
        self.run(linker.args(["-shared", "--threads=1", "-o"]).args([&linked, &object]).stdin(Stdio::null()))?;
        CodeObject::load(&fs::read(linked)?).map_err(|error| Failure::Error(error.to_string()))
    }

    fn run(&self, command: &mut Command) -> Result<(), Failure> {
        // Naming the frames of a crash takes longer than compiling.
        command.env("LLVM_DISABLE_SYMBOLIZATION", "1");
        let is_stopped = || self.stop.load(Ordering::Relaxed);
        let interrupted = || Err(Failure::Stopped("the run was interrupted".into()));
        if is_stopped() {
            return interrupted();
        }
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn()?;
        let (pipe, (sender, receiver)) = (child.stderr.take(), mpsc::channel());
        thread::spawn(move || {
            let mut output = Vec::new();
            _ = pipe.map(|mut pipe| pipe.read_to_end(&mut output));
            _ = sender.send(output);
        });
        let mut ticks = 0;
        let output = loop {
            match receiver.recv_timeout(TICK) {
                Err(RecvTimeoutError::Timeout) if ticks < PATIENCE && !is_stopped() => ticks += 1,
                ended => break ended.ok(),
            }
        };
        if output.is_none() {
            child.kill()?;
        }
        match (child.wait()?, output) {
            (status, _) if status.success() => Ok(()),
            // A terminal's interrupt reaches LLVM too.
            _ if is_stopped() => interrupted(),
            (status, Some(output)) => Err(Failure::Error(format!("{}\n{status}", String::from_utf8_lossy(&output)))),
            (_, None) => Err(Failure::Hang),
        }
    }
}

enum Failure {
    /// With what was printed.
    Error(String),
    Hang,
    /// Through no fault of LLVM's.
    Stopped(String),
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Failure {
        Failure::Stopped(format!("LLVM could not be run: {}", error.kind()))
    }
}

/// The words of a failed run that say what went wrong, without those that differ from kernel to kernel.
fn gist(output: &str) -> String {
    let after = |marker: &str| output.lines().find_map(|line| Some(line.split_once(marker)?.1));
    if let Some(node) = after("Cannot select: ").and_then(|node| node.split_once(" = ")) {
        return format!("Cannot select {}", node.1.split([' ', '<']).next().unwrap_or(""));
    }
    if let Some(message) = after("LLVM ERROR: ").or_else(|| after("Assertion ")).or_else(|| after("error: ")) {
        // A diagnostic may start with a place, a function and its type.
        let has_function = message.contains(" in function ");
        return message.split_once("): ").filter(|_| has_function).map_or(message, |parts| parts.1).into();
    }
    let pass = output.lines().rev().find_map(|line| line.split_once("Running pass '")?.1.split('\'').next());
    match pass {
        Some(pass) => format!("a crash in the pass '{pass}'"),
        None => output.lines().find(|line| !line.is_empty()).unwrap_or("").into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn llc_is_told_every_setting_of_the_target() {
        let flags = |id: &str| target_flags(&id.parse().unwrap()).join(" ");
        assert_eq!(flags("gfx1100"), "-mcpu=gfx1100 -mattr=+wavefrontsize32");
        assert_eq!(flags("gfx1100:+cumode,+wavefrontsize64"), "-mcpu=gfx1100 -mattr=+wavefrontsize64,+cumode");
        assert_eq!(flags("gfx942:xnack-"), "-mcpu=gfx942 -mattr=+wavefrontsize64,-xnack");
    }
}
