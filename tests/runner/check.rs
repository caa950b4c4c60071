//! Compiles and runs a case.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::Command;

use wavelift::internal::{self, Stress};
use wavelift::{Compiler, Emit, Module, Options};
use wavelift_emu::{Approximation, Argument, Settings};
use wavelift_ir::interp::{self, Finished};
use wavelift_opt::OptionalPasses;

use crate::Verdict;
use crate::arguments::compare;
use crate::case::{Case, Demand, Run};
use crate::machine::Machine;

/// The interpreter does not model how the hardware truncates the terms of a matrix product.
fn settings() -> Settings {
    Settings { exact_sums: true, step_limit: 5_000_000, ..Settings::default() }
}

/// Ways to compile and to run, none of which may change a result.
fn conditions() -> [(&'static str, Stress, Settings); 3] {
    let (plain, settings) = (Stress::default(), settings());
    let registers = wavelift_regalloc::Limits { sgprs: Some(24), vgprs: Some(8) };
    let unoptimized = Stress { skip: OptionalPasses::all(), keep_order: true, ..plain };
    [
        ("compiled", plain, settings),
        ("with few registers", Stress { registers, ..plain }, Settings { other_reading: true, ..settings }),
        ("unoptimized", unoptimized, Settings { approximation: Approximation::Seeded(1), ..settings }),
    ]
}

fn read(text: &[u8], name: &str) -> Verdict<Module> {
    let module = Module::parse(text, name)?;
    module.verify()?;
    Ok(module)
}

fn interpret(module: &Module, run: &Run, machine: Machine) -> Verdict<Finished> {
    let launch = run.launch();
    let args = launch.args.iter().map(|arg| match arg {
        Argument::Value(bytes) => interp::Argument::Value(bytes),
        Argument::Buffer(bytes) => interp::Argument::Buffer(bytes),
    });
    let (grid, block, dynamic_lds, args) = (launch.grid, launch.block, launch.dynamic_lds, &args.collect::<Vec<_>>());
    let options = interp::Options { max_steps: 1_000_000, ..internal::interpreter_options(&machine.target) };
    Ok(interp::run(
        internal::ir(module),
        &interp::Launch { kernel: &launch.kernel, grid, block, dynamic_lds, args },
        &options,
    )?)
}

fn judge(run: &Run, found: &[Vec<u8>], reference: &Finished) -> Verdict {
    let verdict = match run {
        Run::File(file) => file.check(found).first().map_or(Ok(()), |mismatch| Err(mismatch.to_string().into())),
        Run::Inline { buffers, .. } => compare(buffers, found, reference),
    };
    within(&run.launch().kernel, verdict)
}

fn within<T>(context: &str, verdict: Verdict<T>) -> Verdict<T> {
    verdict.map_err(|error| format!("{context}: {error}").into())
}

/// Interprets a run, and checks that its result is the expected one and is worth comparing with.
fn reference(module: &Module, run: &Run, machine: Machine) -> Verdict<Finished> {
    let finished = interpret(module, run, machine)?;
    judge(run, &finished.buffers, &finished)?;
    if finished.buffers.iter().zip(&finished.poison).any(|(buffer, poison)| 2 * poison.len() > buffer.len()) {
        return Err("most of a buffer is poison".into());
    }
    if let Run::Inline { launch, buffers, expected } = run {
        let before =
            launch.args.iter().filter_map(|arg| if let Argument::Buffer(bytes) = arg { Some(bytes) } else { None });
        if before.eq(&finished.buffers) && expected.is_empty() {
            return Err("no buffer changes".into());
        }
        let found: Vec<_> = buffers[0].element.values(&finished.buffers[0]).take(expected.len()).collect();
        if found != *expected {
            return Err(format!("the first buffer starts with {found:x?}, not {expected:x?}").into());
        }
    }
    Ok(finished)
}

/// A case on one machine.
struct Trial<'a> {
    case: &'a Case,
    machine: Machine,
    module: Module,
    references: Vec<Finished>,
}

impl<'a> Trial<'a> {
    fn new(case: &'a Case, machine: Machine) -> Verdict<Trial<'a>> {
        let module = read(case.source.as_bytes(), &case.file_name)?;
        let references = case.runs.iter().map(|run| reference(&module, run, machine)).collect();
        Ok(Trial { case, machine, references: within("interpreted", references)?, module })
    }

    fn compile(&self, compiler: &mut Compiler, emit: Emit, stress: Stress) -> Verdict<Vec<u8>> {
        let mut options = Options::default();
        (options.emit, options.contract, options.stress) = (emit, self.case.contract, stress);
        Ok(compiler.compile(self.module.clone(), &self.machine.target, &options)?.bytes)
    }

    fn judge_all(&self, execute: impl Fn(&Run) -> Verdict<Vec<Vec<u8>>>) -> Verdict {
        self.case
            .runs
            .iter()
            .zip(&self.references)
            .try_for_each(|(run, reference)| judge(run, &execute(run)?, reference))
    }

    fn emulate(&self, code_object: &[u8], settings: &Settings) -> Verdict {
        self.judge_all(|run| Ok(wavelift_emu::run(code_object, run.launch(), settings)?.buffers))
    }

    fn interpret_optimized(&self, compiler: &mut Compiler) -> Verdict {
        let module = read(&self.compile(compiler, Emit::Ir, Stress::default())?, "optimized.wl")?;
        self.judge_all(|run| Ok(interpret(&module, run, self.machine)?.buffers))
    }

    fn check_assembly(&self, compiler: &mut Compiler) -> Verdict {
        let mut checks = self.case.checks.iter().filter(|check| check.machines.contains(&self.machine)).peekable();
        if checks.peek().is_none() {
            return Ok(());
        }
        let assembly = String::from_utf8(self.compile(compiler, Emit::Assembly, Stress::default())?)?;
        let mut rest = assembly.lines();
        for check in checks {
            let (text, holds) = (&check.text, |line: &&str| line.contains(&check.text));
            match (&check.demand, assembly.lines().filter(holds).count()) {
                (Demand::Count(wanted), count) if count != *wanted => {
                    return Err(format!("{count} lines of the assembly hold `{text}`, not {wanted}").into());
                }
                (Demand::Next, _) if rest.find(holds).is_none() => {
                    return Err(format!("no further line of the assembly holds `{text}`").into());
                }
                _ => {}
            }
        }
        Ok(())
    }
}

fn expect_refusal(case: &Case, machine: Machine, compiler: &mut Compiler, text: &str) -> Verdict {
    let module = Module::parse(&case.source, &case.file_name);
    match module.and_then(|module| compiler.compile(module, &machine.target, &Options::default())) {
        Err(error) if error.to_string().contains(text) => Ok(()),
        Err(error) => Err(format!("the refusal does not say `{text}`: {error}").into()),
        Ok(_) => Err("it compiles, but should be refused".into()),
    }
}

/// Names every machine that fails. Those that fail alike share a line.
fn on_each(machines: impl Iterator<Item = Machine>, mut check: impl FnMut(Machine) -> Verdict) -> Result<(), String> {
    let mut failures: Vec<(String, String)> = Vec::new();
    for machine in machines {
        let verdict = catch_unwind(AssertUnwindSafe(|| check(machine))).unwrap_or_else(|_| Err("it panics".into()));
        let Err(message) = verdict.map_err(|error| error.to_string()) else { continue };
        match failures.iter_mut().find(|(_, other)| *other == message) {
            Some((machines, _)) => *machines += &format!(" {machine}"),
            None => failures.push((machine.to_string(), message)),
        }
    }
    let lines: Vec<_> = failures.iter().map(|(machines, message)| format!("{machines}: {message}")).collect();
    if lines.is_empty() { Ok(()) } else { Err(lines.join("\n")) }
}

pub fn with_wavelift(case: &Case) -> Result<(), String> {
    // One compiler serves every machine that passes, so that state left over from a compile shows.
    let mut kept = None;
    on_each(case.machines.iter().copied(), |machine| {
        let mut compiler: Compiler = kept.take().unwrap_or_default();
        if let Some(refusal) = case.refusal(machine) {
            expect_refusal(case, machine, &mut compiler, &refusal.text)?;
        } else {
            let trial = Trial::new(case, machine)?;
            within("optimized and interpreted", trial.interpret_optimized(&mut compiler))?;
            for (condition, stress, settings) in conditions() {
                let code_object = trial.compile(&mut compiler, Emit::CodeObject, stress);
                within(condition, code_object.and_then(|code_object| trial.emulate(&code_object, &settings)))?;
            }
            trial.check_assembly(&mut compiler)?;
        }
        kept = Some(compiler);
        Ok(())
    })
}

/// Compares the interpreter with LLVM's code, on the case's first machine of each family.
pub fn with_llvm(case: &Case) -> Result<(), String> {
    let first =
        |cdna: bool| case.machines.iter().copied().find(|&it| it.is_cdna() == cdna && case.refusal(it).is_none());
    on_each([false, true].into_iter().filter_map(first), |machine| {
        let (trial, folder) = (Trial::new(case, machine)?, tempfile::tempdir()?);
        let text = match case.file_name.ends_with(".ll") {
            true => case.source.clone().into_bytes(),
            false => trial.compile(&mut Compiler::default(), Emit::Llvm, Stress::default())?,
        };
        std::fs::write(folder.path().join("in.ll"), text)?;
        let (processor, wave_size) = (machine.processor, machine.target.wave_size());
        let llc = format!(
            "-mtriple=amdgcn-amd-amdhsa -mcpu={processor} -mattr=+wavefrontsize{wave_size} -filetype=obj in.ll"
        );
        for (program, args) in [("llc-22", &llc[..]), ("ld.lld-22", "-shared in.o -o out")] {
            let output = within(
                program,
                Command::new(program).args(args.split(' ')).current_dir(&folder).output().map_err(Into::into),
            )?;
            if !output.status.success() {
                return Err(format!("{program}: {:.400}", String::from_utf8_lossy(&output.stderr)).into());
            }
        }
        trial.emulate(&std::fs::read(folder.path().join("out"))?, &settings())
    })
}
